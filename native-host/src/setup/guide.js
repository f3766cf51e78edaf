const NEWS = {
  outdated: "Mimic has been upgraded on this computer. Your workflows are kept.",
  done: "Mimic is ready.",
  gone: "The setup has ended. Double-click Mimic to take it up again.",
};

for (const button of document.querySelectorAll(".copy button")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  });
}

async function look() {
  const progress = await fetch("status").then(
    (answer) => answer.text(),
    () => "gone",
  );
  const status = document.getElementById("status");
  if (!status) return;
  if (progress in NEWS && status.textContent !== NEWS[progress]) {
    status.textContent = NEWS[progress];
    for (const id of ["waiting", "outdated", "done"]) document.getElementById(id).hidden = id !== progress;
  }
  if (progress !== "done" && progress !== "gone") setTimeout(look, 700);
}

look();
