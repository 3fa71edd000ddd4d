// An explorer's state is the stop that each control is at. Joined by "-", it names a frame.
for (const figure of document.querySelectorAll(".explorer")) {
  const captions = JSON.parse(figure.querySelector("script").textContent);
  const controls = [...figure.querySelectorAll(".control")];
  const presets = figure.querySelectorAll(".presets button");
  const path = (at) => figure.dataset.path.replace("*", at.join("-"));
  const fetched = new Map();
  let at = figure.dataset.at.split("-");

  // Fetch every frame that is one control's move away, so that a slider never waits.
  function lookAhead() {
    for (const { dataset } of controls) {
      JSON.parse(dataset.names).forEach((_, position) => {
        const near = at.with(dataset.index, position);
        const src = path(near);
        if (near.join("-") in captions && !fetched.has(src)) {
          fetched.set(src, Object.assign(new Image(), { src }));
        }
      });
    }
  }

  function setControls() {
    for (const control of controls) {
      const position = at[control.dataset.index];
      const name = JSON.parse(control.dataset.names)[position];
      for (const input of control.querySelectorAll("input, select")) input.value = position;
      control.querySelector("input")?.setAttribute("aria-valuetext", name);
      control.querySelector("b")?.replaceChildren(name);
    }
    for (const button of presets) {
      if (!button.matches(".reset")) button.ariaPressed = button.value === at.join("-");
    }
  }

  function show(positions) {
    at = positions;
    setControls();
    for (const image of figure.querySelectorAll("img")) image.src = path(at);
    figure.querySelector("figcaption p").textContent = captions[at.join("-")];
    lookAhead();
  }

  for (const control of controls) {
    const { index, names } = control.dataset;
    const next = () => (Number(at[index]) + 1) % JSON.parse(names).length;
    control.oninput = (event) => show(at.with(index, event.target.value));
    control.querySelector("button")?.addEventListener("click", () => show(at.with(index, next())));
  }
  for (const button of presets) button.onclick = () => show(button.value.split("-"));
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && lookAhead()).observe(figure);
  // Going back to a page restores its inputs, but not its pictures.
  addEventListener("pageshow", () => setTimeout(setControls));
}

// What scrolls sideways must be reachable from the keyboard; what fits should not cost a Tab.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
for (const each of document.querySelectorAll("pre, table, .math, .scrolls")) scrollers.observe(each);

const contents = document.querySelector("#contents");
contents?.addEventListener("click", ({ target }) => target.closest("a") && contents.togglePopover(false));
