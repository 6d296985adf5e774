// A reply to an action holds six whole interfaces, of which two are read. Parsing is most of a
// step's cost, so each stays bytes until it is needed. Comparing the bytes would not find the
// repeats, since Swift writes an object's keys in another order each time.

/** No string can hold this, as its quotes would be escaped there. */
const KEY = Buffer.from('"interface":{');
const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d];

/** The end of the object that opens at `start`. */
function endOf(bytes: Buffer, start: number): number {
  const { length } = bytes;
  for (let at = start, depth = 0; at < length;) {
    const byte = bytes[at++];
    if (byte === QUOTE) {
      for (let inner = bytes[at++]; inner !== QUOTE && at < length; inner = bytes[at++]) if (inner === BACKSLASH) at++;
    } else if (byte === OPEN) depth++;
    else if (byte === CLOSE && --depth === 0) return at;
  }
  throw new SyntaxError("An interface has no end.");
}

/** Parses a line of JSON, but leaves each `interface` in it as a Buffer. */
export function parseLine(line: Buffer): unknown {
  const interfaces: Buffer[] = [];
  let [text, from] = ["", 0];
  for (let at = line.indexOf(KEY); at >= 0; at = line.indexOf(KEY, from)) {
    const start = at + KEY.length - 1;
    text += `${line.toString("utf8", from, start)}${interfaces.length}`;
    from = endOf(line, start);
    interfaces.push(line.subarray(start, from));
  }
  text += line.toString("utf8", from);
  if (interfaces.length === 0) return JSON.parse(text);
  return JSON.parse(text, (key, value: unknown) => (key === "interface" ? interfaces[Number(value)] : value));
}
