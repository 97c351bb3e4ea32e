// Reads a number as a student types it: 0.444, 0,444, 4/9, 44.4%, 4.44e-1 or 4.44×10^-1.

const SUPERSCRIPTS = /[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+/g;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const POWER_OF_TEN = /(?:^|[×x*·])10(?:\^|\*\*)[({]?([+-]?\d+)[)}]?$/;
/** A guess at the very edge of the tolerance must not fail by a rounding error. */
const ROUNDING_ERROR = 1e-9;

/**
 * @param {string} text Without spaces, a fraction's bar or a per cent sign.
 * @returns {number[]}
 */
function decimalReadings(text) {
  const plain = text.replace(POWER_OF_TEN, (_, power, offset) => `${offset ? "" : "1"}e${power}`);
  const spellings = [plain.replace(",", ".")];
  if (/^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain)) spellings.push(plain.replaceAll(",", ""));
  if (/^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(plain)) {
    spellings.push(plain.replaceAll(".", "").replace(",", "."));
  }
  return spellings.filter((spelling) => DECIMAL.test(spelling)).map(Number);
}

/**
 * The numbers that the text can mean. "1,250" means 1.25 in one country, and 1250 in another.
 * @param {string} typed
 * @returns {number[]} Empty if it is not a number.
 */
export function readings(typed) {
  // A space between digits can only group thousands. "1 1/2" and "1½" must not become 11/2.
  if (/\d(\s+(?!\d{3}\b)\d|\s*[¼-¾⅐-⅞])/.test(typed)) return [];
  const text = typed
    .replaceAll(SUPERSCRIPTS, "^$&")
    .normalize("NFKC") // Superscripts become digits, and ½ becomes 1⁄2.
    .toLowerCase()
    .replaceAll(/[−–]/g, "-")
    .replaceAll(/[\s'’]|^\s*[=≈~]/g, "");
  const scale = text.endsWith("%") ? 100 : 1;
  const [numerator, denominator = "1", ...surplus] = text.replace(/%$/, "").split(/[/⁄]/);
  if (surplus.length) return [];
  const values = decimalReadings(numerator).flatMap((above) =>
    decimalReadings(denominator).map((below) => above / below / scale),
  );
  return values.filter(Number.isFinite);
}

/**
 * @param {string} typed
 * @param {{ answer: number, tolerance: number }} variant
 * @returns {"right" | "wrong" | "unreadable"}
 */
export function judge(typed, { answer, tolerance }) {
  const values = readings(typed);
  if (!values.length) return "unreadable";
  const isRight = values.some((one) => Math.abs(one - answer) <= tolerance * (1 + ROUNDING_ERROR));
  return isRight ? "right" : "wrong";
}
