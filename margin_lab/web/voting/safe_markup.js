// A question's formulas on a phone. Anyone can open a room, so its markup is never put in the page.
// It is parsed in a document that runs and loads nothing, and only listed parts are built anew.

const MATHML = "http://www.w3.org/1998/Math/MathML";
const HTML_ELEMENTS = new Set("p br b strong i em sub sup code".split(" "));
const MATH_ELEMENTS = new Set(
  `math mrow mi mn mo ms mtext mspace mstyle mpadded mphantom mfrac msqrt mroot msub msup msubsup
  munder mover munderover mmultiscripts mprescripts mtable mtr mtd`.split(/\s+/),
);
const MATH_ATTRIBUTES = new Set(
  `display displaystyle scriptlevel mathvariant stretchy fence form largeop movablelimits accent
  accentunder linethickness lspace rspace minsize maxsize width columnalign`.split(/\s+/),
);

/**
 * @param {Node} node
 * @returns {(Node | string)[]} Of an element that is not listed, only the content is kept.
 */
function rebuild(node) {
  if (node instanceof Text) return [node.data];
  if (!(node instanceof Element)) return [];
  const children = [...node.childNodes].flatMap(rebuild);
  const name = node.localName;
  if (!(MATH_ELEMENTS.has(name) || HTML_ELEMENTS.has(name))) return children;
  const isMath = MATH_ELEMENTS.has(name);
  const copy = isMath ? document.createElementNS(MATHML, name) : document.createElement(name);
  for (const { name, value } of isMath ? node.attributes : []) {
    if (MATH_ATTRIBUTES.has(name)) copy.setAttribute(name, value);
  }
  copy.append(...children);
  return [copy];
}

/**
 * The text, emphasis, powers and MathML in some HTML.
 * @param {string} html
 */
export function safeMarkup(html) {
  return rebuild(new DOMParser().parseFromString(html, "text/html").body);
}
