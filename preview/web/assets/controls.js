// A control for each kind of value. Each takes the value, and a function to call with a new one.

const rounded = (number) => Number(number.toPrecision(4));

function checkbox(checked, change, ariaLabel = null) {
  return element("input", {type: "checkbox", checked, ariaLabel, onchange: (event) => change(event.target.checked)});
}

// `choices` are [text, value] pairs.
function dropDown(choices, value, change, ariaLabel = null) {
  const options = choices.map(([text, other]) => element("option", {selected: other === value}, text));
  return element("select", {ariaLabel, onchange: (event) => change(choices[event.target.selectedIndex][1])}, ...options);
}

// A field that is empty or half typed keeps the last value.
function numberField(value, change, ariaLabel, step = "any") {
  const oninput = ({target}) => target.validity.valid && target.value !== "" && change(target.valueAsNumber);
  return element("input", {type: "number", step, value: step === 1 ? value : rounded(value), ariaLabel, oninput});
}

function slider([min, max], value, change, ariaLabel, step = "any") {
  const field = numberField(value, (number) => change(bar.value = number), ariaLabel, step);
  const bar = element("input", {type: "range", min: Math.min(min, max), max: Math.max(min, max), step, value, ariaLabel});
  bar.oninput = () => change(field.value = rounded(bar.valueAsNumber));
  return element("span", {className: "fields"}, bar, field);
}

function vectorFields(value, change, label, letters = "xyzw", step = "any") {
  const numbers = [...value];
  const fields = numbers.map((number, i) => numberField(number, (typed) => {
    numbers[i] = typed;
    change([...numbers]);
  }, `${label} ${letters[i]}`, step));
  return element("span", {className: "fields"}, ...fields);
}

// The numbers are linear, and may pass 1. The picker shows their hue in sRGB.
function colorFields(value, change, label) {
  const brightness = () => Math.max(1, ...value.slice(0, 3));
  const byte = (x) => Math.round(255 * encodeSrgb(Math.max(x / brightness(), 0))).toString(16).padStart(2, "0");
  const hex = () => `#${value.slice(0, 3).map(byte).join("")}`;
  const fields = () => vectorFields(value, (typed) => {
    change(value = typed);
    picker.value = hex();
  }, label, "rgba");
  const picker = element("input", {type: "color", value: hex(), ariaLabel: label});
  let kept;
  picker.oninput = () => {
    kept ??= brightness();
    change(value = [...picker.value.match(/\w\w/g).map((pair) => rounded(kept * decodeSrgb(parseInt(pair, 16) / 255))), value[3]]);
    picker.nextSibling.replaceWith(fields());
  };
  picker.onchange = () => { kept = undefined; };
  return element("span", {className: "fields"}, picker, fields());
}

// A matrix by column, or an array element by element.
function listField(value, change, ariaLabel) {
  const oninput = ({target}) => {
    const numbers = target.value.split(/[\s,]+/).filter(Boolean).map(Number);
    const good = numbers.every(Number.isFinite);
    target.setCustomValidity(good ? "" : "Numbers, with commas between them");
    if (good) change(numbers);
  };
  return element("input", {type: "text", value: [value].flat().join(", "), ariaLabel, oninput});
}

// An image is sRGB unless it stands for a normal map.
async function readImage(file, property) {
  const bitmap = await createImageBitmap(file, {imageOrientation: "flipY", premultiplyAlpha: "none", colorSpaceConversion: "none"});
  return {name: file.name, bitmap, srgb: property.default !== "bump" && !property.editor?.normal};
}

function textureField(property, value, change, label) {
  const box = element("span", {className: "fields texture", title: "Drop an image here"});
  const take = (file) => file && readImage(file, property).then(update, () => show(`${file.name} is no image that this browser reads.`));
  const update = (other) => {
    const focused = [...box.children].indexOf(document.activeElement);
    change(value = other);
    show();
    box.children[focused]?.focus();
  };
  const show = (problem) => {
    const names = [...new Set([property.default ?? "gray", ...(typeof value === "string" ? [value] : []), ...PICTURES.keys()])];
    const chooser = element("input", {type: "file", accept: "image/*", hidden: true, onchange: () => take(chooser.files[0])});
    box.replaceChildren(
      dropDown([...names.map((name) => [name, name]), ...(value?.bitmap ? [[value.name, value]] : [])], value, update, label),
      element("button", {onclick: () => chooser.click(), ariaLabel: `Image for ${label}`}, "Image…"), chooser,
      ...(value?.bitmap ? [labelledBox("sRGB", value.srgb, (srgb) => update({...value, srgb}))] : []),
      ...(problem ? [element("span", {className: "bad", role: "alert"}, problem)] : []));
  };
  box.ondrop = (event) => take(event.dataTransfer.files[0]);
  show();
  return box;
}

// [text, value] for a number that stands for one of a few choices, such as Unity's [Enum(Off, 0, On, 1)].
function choicesOf({keywords, editor}) {
  const names = editor?.keyword_enum ?? keywords?.map((keyword) => (keyword === "_" ? "none" : keyword));
  if (Array.isArray(names)) return names.map((name, i) => [String(name), i]);
  const pairs = editor?.enum;
  return Array.isArray(pairs) && range(pairs.length >> 1).map((i) => [String(pairs[2 * i]), Number(pairs[2 * i + 1])]);
}

function valueControl(property, value, change, label) {
  const {type, editor, keywords} = property, step = /int|[iu]vec/.test(type) || editor?.int_range ? 1 : "any";
  const size = type === "color" ? 4 : Number(type.match(/vec(\d)/)?.[1] ?? 1), numbers = range(size).map((i) => [value].flat()[i] ?? 0);
  if (isTexture(property)) return textureField(property, value, change, label);
  if (property.count || type.startsWith("mat")) return listField(value, change, label);
  if (type === "color") return colorFields(numbers, change, label);
  if (size > 1) return vectorFields(numbers, change, label, "xyzw", step);
  const isSwitch = type === "bool" || editor?.toggle || editor?.toggle_off || (keywords?.length === 2 && keywords.includes("_"));
  if (isSwitch) return checkbox(numbers[0] !== 0, (on) => change(Number(on)), label);
  if (choicesOf(property)) return dropDown(choicesOf(property), numbers[0], change, label);
  return property.range ? slider(property.range, numbers[0], change, label, step) : numberField(numbers[0], change, label, step);
}

function labelledBox(text, checked, change) {
  return element("label", {}, checkbox(checked, change), " ", text);
}

function row(label, control, title = "") {
  return element("div", {className: "row"}, element("span", {title}, label), control);
}
