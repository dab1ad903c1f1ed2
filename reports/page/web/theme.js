// The page follows the system's theme until the reader picks the other one.

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches;
  root.dataset.theme = isDark ? "light" : "dark";
});
root.classList.add("has-script");
