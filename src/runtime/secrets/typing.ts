// A page that echoes a field at every key shows the first few characters of a secret, which are
// too few to be looked for everywhere. They are masked in just what changed during the typing.
import { SECRET_MASK } from "../../plan/print.ts";
import type { NodeId } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";

const SHORTEST_START = 3;

type MarkForMasking = (item: object, mask: (text: string) => string) => void;

export class TypingInProgress {
  private readonly secret: string;
  private readonly field: NodeId;
  private readonly mark: MarkForMasking;
  /** The nodes that came or changed during the typing. */
  private readonly seen = new WeakSet<object>();
  private lastAnnouncement: object | undefined;

  constructor(secret: string, field: NodeId, mark: MarkForMasking) {
    this.secret = secret;
    this.field = field;
    this.mark = mark;
  }

  /** Whether a field's value is only the part of the secret that has been typed so far. */
  startsWith(value: string): boolean {
    const [whole, start] = [this.secret, value].map((text) => text.replace(/[\s-]/g, ""));
    return whole?.startsWith(start ?? "") ?? false;
  }

  observe({ changes, announcements }: Delta, mirror: Mirror): void {
    const typed = mirror.get(this.field)?.value ?? "";
    for (const { before, after } of changes) {
      if (before && this.seen.has(before)) this.mark(before, this.maskStarts);
      if (after) this.seen.add(after);
      // An echo of what has been typed so far may stay, as a line in a log does.
      if (typed.length >= SHORTEST_START && after?.label?.includes(typed)) this.mark(after, this.maskStarts);
    }
    for (const announcement of announcements) {
      if (this.lastAnnouncement) this.mark(this.lastAnnouncement, this.maskStarts);
      this.lastAnnouncement = announcement;
    }
  }

  private readonly maskStarts = (text: string): string => {
    if (this.secret.length < SHORTEST_START) return text;
    const start = this.secret.slice(0, SHORTEST_START);
    let masked = "";
    let next = 0;
    for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, next)) {
      masked += text.slice(next, at) + SECRET_MASK;
      for (next = at; next < text.length && text[next] === this.secret[next - at];) next++;
    }
    return masked + text.slice(next);
  };
}
