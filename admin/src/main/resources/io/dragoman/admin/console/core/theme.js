// The choice of light or dark, which this browser remembers.
const KEY = "dragoman.theme";

export function offerThemes(select) {
  const apply = () => {
    document.documentElement.dataset.theme = select.value;
  };
  select.addEventListener("change", apply);
  try {
    select.value = localStorage.getItem(KEY) ?? "system";
    select.addEventListener("change", () => localStorage.setItem(KEY, select.value));
  } catch {
    // Storage is forbidden, so a choice lasts until the page is left.
  }
  apply();
}
