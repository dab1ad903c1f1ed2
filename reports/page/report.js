// Conveniences only: the page is complete without them.
"use strict";

function addCopyButton(box) {
  const text = box.querySelector("pre");
  const button = document.createElement("button");
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  box.append(button);
}

function openFinding(hash) {
  const finding = document.getElementById(hash.slice(1));
  if (finding instanceof HTMLDetailsElement) finding.open = true;
}

document.querySelectorAll(".copyable").forEach(addCopyButton);
document.addEventListener("click", (event) => openFinding(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => openFinding(location.hash));
openFinding(location.hash);
