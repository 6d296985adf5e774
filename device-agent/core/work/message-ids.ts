// Finds the ids in a message between the app and a socket, a worker or a channel.

/** The fields in which remote-call protocols number their messages. JSON-RPC and Comlink use `id`, and Monaco the others. */
const ID_FIELDS = ["id", "req", "seq"];

/** A longer message isn't searched for ids. */
const LONGEST_PARSED = 20_000;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

export interface Envelope {
  readonly id?: string;
  /** It names a method, so it is a call and never a reply. */
  readonly isCall?: boolean;
}

export function envelopeOf(data: unknown): Envelope {
  let fields = data as Record<string, unknown> | null | undefined;
  try {
    if (typeof data === "string" && data.length < LONGEST_PARSED && data.startsWith("{")) fields = JSON.parse(data);
  } catch {
    return {};
  }
  const id = ID_FIELDS.map((name) => fields?.[name]).find(
    (each) => typeof each === "string" || typeof each === "number",
  );
  return { id: id?.toString(), isCall: typeof fields?.["method"] === "string" };
}

/** The UUIDs anywhere in a text or in bytes. Protocols such as Jupyter's keep their ids deep inside a binary frame. */
export function uuidsIn(data: unknown): string[] {
  if (typeof data === "string") return (data.length < LONGEST_PARSED && data.match(UUID)) || [];
  const isView = ArrayBuffer.isView(data);
  // A buffer that was transferred to a worker has no length, and can't be read.
  if (!(isView || data instanceof ArrayBuffer) || data.byteLength === 0 || data.byteLength >= LONGEST_PARSED) return [];
  const bytes = isView ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
  return uuidsIn(Reflect.apply(String.fromCharCode, undefined, bytes));
}
