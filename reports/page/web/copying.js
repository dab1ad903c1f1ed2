// Copy buttons: for commands, for the text of reproducers, and for the link to a finding.

const RESET_MILLISECONDS = 1500;

async function write(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP has only the older way.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

function copyButton(label, textOf) {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "copy";
  button.textContent = label;
  button.addEventListener("click", async () => {
    const outcome = (await write(textOf())) ? "Copied" : "Not copied";
    const announcement = document.getElementById("announcement");
    button.textContent = announcement.textContent = outcome;
    setTimeout(() => {
      button.textContent = label;
      announcement.textContent = "";
    }, RESET_MILLISECONDS);
  });
  return button;
}

for (const box of document.querySelectorAll(".copyable")) {
  box.append(copyButton("Copy", () => box.querySelector("pre").textContent));
}
for (const link of document.querySelectorAll(".tags .number")) {
  link.after(copyButton("Copy link", () => link.href));
}
