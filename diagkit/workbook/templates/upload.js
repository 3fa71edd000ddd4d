// Too large a file never reaches the kernel, so only the browser can refuse it.
const form = this.closest(".dk-upload");
const refusal = form.querySelector(".dk-refusal");
const refuse = (event) => {
  const file = event.target.files[0];
  if (file?.size > {{ limit }}) {
    event.stopImmediatePropagation();
    refusal.textContent = `${file.name} was not read: it is too large to upload. Type its path ` +
      "instead. If Jupyter runs on another computer, first drag the file into its file browser.";
  }
};
// The button's file input is not in the page. It can be reached only while it is being clicked.
const watch = (event) => {
  if (!event.target.closest(".widget-upload")) return;
  refusal.textContent = "";
  HTMLInputElement.prototype.click = function () {
    delete HTMLInputElement.prototype.click;
    this.addEventListener("change", refuse, true);
    this.click();
  };
  setTimeout(() => delete HTMLInputElement.prototype.click);
};
form.addEventListener("click", watch, true);
form.addEventListener("change", () => (refusal.textContent = ""));
form.lastElementChild.setAttribute("aria-live", "polite");
