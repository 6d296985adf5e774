import type { Request } from "../../protocol/messages.ts";
import type { TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import type { Job, Receipt } from "../receipt.ts";
import { findSubjects } from "../subject.ts";
import { type GivenText, givenTextsOf, markedSecrets } from "./given-texts.ts";
import { redact } from "./redact.ts";
import type { Secrets } from "./secrets.ts";
import { withUnmasked } from "./unmasked.ts";
import { secretsInUrl } from "./urls.ts";

/** A date field or a closed list takes typed text too, though it has no `typeText` action. */
function takesText({ actions, role }: TreeNode): boolean {
  return actions !== undefined && !/^(button|link|tab|checkbox|radio|switch|menuitem)/.test(role);
}

/** One run's secrets. Text that it types or puts on the pasteboard is withheld until it is known to be ordinary. */
export class RunSecrets {
  private readonly secrets: Secrets;
  private readonly mirror: Mirror;
  private readonly given: readonly GivenText[];
  /** Texts that are secret for certain: marked with `secret(...)`, or typed into a secret field. */
  private readonly certain: Set<string>;
  /** Texts that were typed into an ordinary field. */
  private readonly ordinary = new Set<string>();
  private lastTyped: { readonly text: string; readonly field: TreeNode } | undefined;

  constructor(job: Job, secrets: Secrets, mirror: Mirror) {
    const given = givenTextsOf(job);
    const inUrls = given.flatMap(({ command, text }) => (command === "open" ? secretsInUrl(text) : []));
    this.secrets = secrets;
    this.mirror = mirror;
    this.given = given.filter(({ command }) => command !== "open");
    this.certain = new Set(markedSecrets([job.plan, job.args]).filter(Boolean));
    for (const text of [...this.certain, ...inUrls]) secrets.add(text);
  }

  /** Call before each request goes out. */
  sending(request: Request): void {
    this.endTyping();
    if (request.type === "act" && request.input.kind === "press" && this.isSecretField(request.node)) {
      const { key } = request.input;
      if (key.length === 1) this.certain.add(key);
      if (/^(.|Backspace|Delete)$/.test(key)) this.secrets.resumeTyping(request.node ?? this.mirror.focus);
    }
    if (request.type !== "act" || request.input.kind !== "typeText" || request.input.text === "") return;
    const { text } = request.input;
    const field = this.mirror.get(request.node ?? this.mirror.focus);
    this.lastTyped = field && { text, field };
    if (!field?.secret && !this.certain.has(text)) {
      // A step may be aimed at a caption or a button by mistake, which says nothing of what the text is.
      if (field && takesText(field)) this.ordinary.add(text);
      return;
    }
    this.certain.add(text);
    if (field) this.secrets.startTyping(text, field.id);
  }

  /** A step's source, masked with what is known as it starts. */
  title(source: string): string {
    return redact(source, this.secrets, this.withheld());
  }

  receipt(receipt: Receipt): Receipt {
    this.endTyping();
    const withheld = this.withheld();
    for (const text of withheld) this.secrets.quotedOnly.add(text);
    const rest = redact({ ...receipt, history: undefined }, this.secrets, withheld);
    return withUnmasked({ ...rest, history: redact(receipt.history, this.secrets) }, receipt);
  }

  /** Some devices can tell a secure field only by the bullets that it shows once it has text. */
  private endTyping(): void {
    this.secrets.stopTyping();
    if (!this.lastTyped || !this.secrets.isField(this.lastTyped.field)) return;
    this.certain.add(this.lastTyped.text);
    this.secrets.add(this.lastTyped.text);
  }

  /** A character that is pressed in such a field is a part of the secret. */
  private isSecretField(id = this.mirror.focus): boolean {
    return this.mirror.get(id)?.secret === true;
  }

  private withheld(): Set<string> {
    return new Set([...this.certain, ...this.given.filter((given) => !this.isOrdinary(given)).map(({ text }) => text)]);
  }

  /** Whether the text went into an ordinary field, or would if it were sent now. */
  private isOrdinary({ command, text, target }: GivenText): boolean {
    if (this.ordinary.has(text)) return true;
    if (command === "setPasteboard") {
      const field = this.mirror.get(this.mirror.focus);
      return field !== undefined && !this.secrets.isField(field) && (field.value?.includes(text) ?? false);
    }
    const fields = target ? findSubjects(this.mirror, target) : [];
    if (command === "press") return target ? !fields.some(({ secret }) => secret) : !this.isSecretField();
    return fields.some(takesText) && !fields.some(({ secret }) => secret);
  }
}
