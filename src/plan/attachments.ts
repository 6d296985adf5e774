// What a node of a plan carries that JSON can't: the function of a `step`, or the bytes of a file
// made in memory. It is a hidden property, so it stays out of receipts, and a plan that has one can't be stored.
import { toBase64 } from "./base64.ts";

export interface Attachment {
  readonly code?: () => unknown;
  /** A file's bytes. Those of a `File` are filled in by `readFiles`, since reading one is asynchronous. */
  base64?: string;
  readonly file?: Blob;
}

const ATTACHMENT = Symbol.for("button-heist.attachment");

export function attachmentOf(node: object): Attachment | undefined {
  return (node as { [ATTACHMENT]?: Attachment })[ATTACHMENT];
}

export function withAttachment<Node extends object>(node: Node, attachment: Attachment | undefined): Node {
  return attachment ? Object.defineProperty(node, ATTACHMENT, { value: attachment }) : node;
}

/** Every attachment in a plan or in a part of one. */
export function attachmentsIn(node: unknown): Attachment[] {
  if (typeof node !== "object" || node === null) return [];
  const own = attachmentOf(node);
  return own ? [own] : Object.values(node).flatMap(attachmentsIn);
}

/** Reads each attached `File`. Call it before the plan runs. */
export async function readFiles(attachments: readonly Attachment[]): Promise<void> {
  for (const attachment of attachments) {
    if (attachment.file) attachment.base64 ??= toBase64(new Uint8Array(await attachment.file.arrayBuffer()));
  }
}
