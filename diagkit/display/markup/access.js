// ipywidgets gives a screen reader no name for a slider or an image. Copy them from the text shown.
const panel = this.closest(".dk-explorer");
const name = () => {
  const caption = panel.querySelector(".dk-caption");
  caption?.setAttribute("aria-live", "polite");
  panel.querySelector(".dk-picture")?.setAttribute("alt", caption?.textContent.trim() ?? "");
  for (const slider of panel.querySelectorAll(".widget-hslider")) {
    const handle = slider.querySelector(".noUi-handle, .ui-slider-handle");
    const readout = slider.querySelector(".widget-readout");
    handle?.setAttribute("role", "slider");
    handle?.setAttribute("aria-label", slider.querySelector(".widget-label").textContent);
    handle?.setAttribute("aria-valuetext", readout.textContent);
  }
};
new MutationObserver(name).observe(panel, { childList: true, subtree: true });
name();

// Notebook 7 takes keys for its own shortcuts before a control sees them. Shift+Enter stays its own.
window.diagkitKeys ??= (event) => {
  if (!event.target.closest?.(".dk-explorer")) return;
  const ours = /^(Arrow.*|Home|End|Enter| )$/.test(event.key);
  const plain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
  event.target.toggleAttribute("data-lm-suppress-shortcuts", ours && plain);
};
window.addEventListener("keydown", window.diagkitKeys, true);
