// Opens each lesson at its top and, after each try, brings what is new into view.

export default function ({ data, parentElement }) {
  const before = parentElement.shown;
  parentElement.shown = data;
  if (before?.lesson !== data.lesson) {
    document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  } else if (before.progress !== data.progress) {
    setTimeout(showLatest, 200); // once the strips above it have their heights
  }
}

function showLatest() {
  const parts = document.querySelectorAll(
    ".st-key-lesson :is(.mcfv-reply, button), .st-key-learn-onward [kind=primary]",
  );
  [...parts].at(-1)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
