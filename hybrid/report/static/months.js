// Finds the columns that hold dates, and reads their months.

const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})(?:[-/.]\d{1,2}(?!\d)|$)/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)\d\d(?:T?\d{6}Z?)?$/;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4})/;
const UNIX_TIME = /^(\d{9,10})(?:\d{3})?(?:\.\d+)?$/;
const MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const NAMED_MONTH =
  /\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?)\b/i;
const YEAR = /(?<![+\d]|:\d\d ?-)(?:19|20)\d\d\b/;
const LONGEST_DATE = 50;
// Bare numbers are more often ids or counts, so they are dates only under a name that says so.
const DATE_NAME = /date|time|day|created|published|posted|utc/i;

/** A function from a value to "2024-03" or "", or null if most of the column's `values` are not dates. */
export function monthReader(name, values) {
  const filled = values.filter(Boolean);
  const sample = filled.filter((_, place) => place % Math.ceil(filled.length / 200) === 0);
  const reader = (isDayFirst) => (value) => {
    const [year, month] = yearAndMonth(value, isDayFirst, DATE_NAME.test(name));
    return month >= 1 && month <= 12 ? `${year}-${String(month).padStart(2, "0")}` : "";
  };
  if (sample.map(reader(true)).filter((month, at) => month || reader(false)(sample[at])).length <= sample.length / 2) {
    return null;
  }
  // The whole column decides what 03/04/2024 means: day first, unless some value can only be month first.
  return reader(!filled.some((value) => YEAR_LAST.exec(value)?.[3] > 12));
}

function yearAndMonth(value, isDayFirst, takesNumbers) {
  let found;
  if (value.length > LONGEST_DATE) return [];
  if ((found = YEAR_FIRST.exec(value) ?? (takesNumbers && COMPACT.exec(value)))) return [found[1], found[2]];
  if ((found = YEAR_LAST.exec(value))) return [found[4], found[isDayFirst ? 3 : 1]];
  if ((found = takesNumbers && UNIX_TIME.exec(value))) return new Date(found[1] * 1000).toISOString().split("-");
  if ((found = NAMED_MONTH.exec(value)) && YEAR.test(value)) {
    return [YEAR.exec(value)[0], MONTH_NAMES.indexOf(found[0].slice(0, 3).toLowerCase()) + 1];
  }
  return [];
}
