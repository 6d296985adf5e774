import { printTarget } from "../../plan/print.ts";
import type { Request } from "../../protocol/messages.ts";
import type { TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import type { Job, Receipt } from "../receipt.ts";
import { findSubjects } from "../subject.ts";
import { redact } from "./redact.ts";
import type { Secrets } from "./secrets.ts";
import { markedSecrets, type Typing, typingsOf } from "./typed.ts";

const SOUNDS_SECRET = /pass|pw|pin\b|secret|code|card|cv[cv]|otp|token|key/i;

/** One run's secrets. Text that it types counts as one until the field is known to be ordinary. */
export class RunSecrets {
  private readonly secrets: Secrets;
  private readonly mirror: Mirror;
  private readonly typings: readonly Typing[];
  private readonly marked: Set<string>;
  private readonly ordinary = new Set<string>();
  private lastTyped: { readonly text: string; readonly field: TreeNode } | undefined;

  constructor(job: Job, secrets: Secrets, mirror: Mirror) {
    this.secrets = secrets;
    this.mirror = mirror;
    this.typings = typingsOf(job);
    this.marked = new Set(markedSecrets([job.plan, job.args]).filter(Boolean));
    for (const text of this.marked) secrets.add(text);
  }

  /** Call before each request goes out. */
  sending(request: Request): void {
    this.endTyping();
    if (request.type !== "act" || request.input.kind !== "typeText" || request.input.text === "") return;
    const { text } = request.input;
    const field = this.mirror.get(request.node ?? this.mirror.focus);
    this.lastTyped = field && { text, field };
    if (!field?.secret && !this.marked.has(text)) {
      // A field's caption is no field, and says nothing of what the text is.
      if (!field || field.actions) this.ordinary.add(text);
      return;
    }
    this.marked.add(text);
    if (field) this.secrets.startTyping(text, field.id);
  }

  title(source: string): string {
    return redact(source, this.secrets, this.withheld(this.doubtful()));
  }

  receipt(receipt: Receipt): Receipt {
    this.endTyping();
    const doubtful = this.doubtful();
    if (this.secrets.isEmpty && this.marked.size + doubtful.length === 0 && !receipt.failure) return receipt;
    // A step that missed its field keeps its text where nothing suggests a secret, since that helps.
    const hasSecretField = doubtful.length > 0 && [...this.mirror.all()].some((node) => node.secret);
    const likely = doubtful.filter(
      ({ target }) => hasSecretField || !target || SOUNDS_SECRET.test(printTarget(target)),
    );
    const { job, history } = receipt;
    const rest = redact({ ...receipt, job: undefined, history: undefined }, this.secrets, this.withheld(likely));
    return { ...rest, job: redact(job, this.secrets, this.withheld(doubtful)), history: redact(history, this.secrets) };
  }

  /** Some devices can tell a secure field only by the bullets that it shows once it has text. */
  private endTyping(): void {
    this.secrets.stopTyping();
    if (!this.lastTyped || !this.secrets.isField(this.lastTyped.field)) return;
    this.marked.add(this.lastTyped.text);
    this.secrets.add(this.lastTyped.text);
  }

  private withheld(typings: readonly Typing[]): Set<string> {
    return new Set([...this.marked, ...typings.map(({ text }) => text)]);
  }

  /** The typings that haven't gone into an ordinary field, and wouldn't if they were sent now. */
  private doubtful(): Typing[] {
    return this.typings.filter(({ text, target }) => {
      if (this.ordinary.has(text)) return false;
      const fields = target ? findSubjects(this.mirror, target) : [];
      return !fields.some((field) => field.actions) || fields.some((field) => field.secret);
    });
  }
}
