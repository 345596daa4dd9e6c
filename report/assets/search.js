// Finds materials by name, file or keyword, whatever the case and the accents.

// Letters that Unicode does not split into a base and a mark.
const PLAIN_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"};

function fold(words) {
  const bare = words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function searchEntry(material) {
  const keywords = material.passes.flatMap((pass) => Object.keys(pass.keywords)).map(fold);
  const name = fold(material.name);
  return {material, name, keywords: new Set(keywords), all: [name, fold(material.file), ...new Set(keywords)].join("\n")};
}

// Gives a function from a query to a map of the materials found, each with its rank: 0 is the best.
function searchAmong(materials) {
  const entries = materials.map(searchEntry);
  return (query) => {
    const whole = fold(query).trim();
    const words = whole.split(/\s+/);
    const rank = ({material, name, keywords}) => [
      material.name.normalize() === query.trim().normalize(), name === whole, name.endsWith(`/${whole}`),
      keywords.has(whole), words.every((word) => name.includes(word)), true,
    ].indexOf(true);
    const found = entries.filter((entry) => words.every((word) => entry.all.includes(word)));
    return new Map(found.map((entry) => [entry.material, whole ? rank(entry) : 0]));
  };
}
