// What the page shows is held in its address, so that reloading, going back and sharing keep it.

const address = {
  get: (key) => new URLSearchParams(location.hash.slice(1)).get(key) ?? "",

  // An empty value removes its key. Typing `replace`s, or each letter would be a step back.
  set(changes, {replace = false} = {}) {
    const values = new URLSearchParams(location.hash.slice(1));
    for (const [key, value] of Object.entries(changes)) {
      if (value) values.set(key, value);
      else values.delete(key);
    }
    history[replace ? "replaceState" : "pushState"](null, "", `#${values}`);
    dispatchEvent(new Event("popstate"));
  },

  watch(show) {
    addEventListener("popstate", show);
    show();
  },
};
