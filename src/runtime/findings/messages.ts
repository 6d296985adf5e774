// Messages that were shown and never spoken. When in doubt, a rule reports nothing.
import { printString } from "../../plan/print.ts";
import type { NodeId, TreeNode } from "../../protocol/node.ts";
import type { Delta, Mirror } from "../mirror.ts";
import type { Change, Finding } from "../receipt.ts";

const regions = new Set(["status", "alert"]);
/** What arrives inside one of these is part of a new view. */
const views = new Set(["dialog", "alertdialog", "tabpanel", "main", "form", "table", "grid", "article", "tooltip"]);
/** Text inside one of these is data, and not a message. */
const records = new Set(["row", "listitem", "article", "log", "tooltip"]);

const MESSAGE_WORDS =
  /\b(errors?|invalid|incorrect|wrong|failed|is required|must (be|have|contain)|cannot|can[’']t|could not|couldn[’']t|unable to|try again|not valid|please enter|enter a valid|declined|no results|success(ful|fully)?|(?<!last )(saved|sent|submitted|deleted|removed|added|copied|updated))\b/i;
const MESSAGE_IDENTIFIER = /error|status|toast|snackbar|alert|notice|flash/i;
/** Text that is longer than this, or that comes with more elements than this, is content and not a message. */
const LONGEST = 160;
const MOST_ARRIVALS = 6;
const MOST_LISTED = 3;

const isText = ({ traits, label }: TreeNode): boolean => !!label && !!traits?.includes("staticText");
const isInvalid = ({ traits }: TreeNode): boolean => traits?.includes("invalid") ?? false;

export function messageFindings(
  mirror: Mirror,
  changes: readonly Change[],
  deltas: readonly Delta[],
  focusMoved: boolean,
): Finding[] {
  const added = new Map(changes.flatMap(({ kind, element }) => (kind === "added" ? [[element.id, element]] : [])));
  if (added.size === 0) return [];
  const focus = mirror.get(mirror.focus);
  // A screen reader reads out the field or summary that the focus is sent to.
  if (focusMoved && focus && (isInvalid(focus) || added.has(focus.id))) return [];

  const faulty = changes.flatMap(({ kind, element }) => (kind === "updated" && isInvalid(element) ? element : []));
  const disclosed = changes.some(({ kind, element }) => kind === "updated" && element.traits?.includes("expanded"));
  const standsAlone = added.size <= MOST_ARRIVALS && !disclosed;
  // Text that arrives together with fields is part of a new view.
  const withFields = [...added.values()].some(({ actions, role }) => actions && role !== "button" && role !== "link");
  if (withFields) return [];
  // An <output> that repeats its slider's value says nothing new.
  const values = new Set(changes.flatMap(({ element }) => (element.actions ? element.value : [])));
  const spoken = deltas.flatMap(({ announcements }) => announcements.map(({ text }) => text));
  // An announcement in other words ("2 errors") can stand for a message, unless it came earlier ("Saving").
  const lastSpeech = deltas.findLastIndex(({ announcements }) => announcements.length > 0);
  const later = new Set(deltas.slice(lastSpeech + 1).flatMap((delta) => delta.changes.map(({ id }) => id)));

  const found = new Map<NodeId, Finding>();
  for (const node of added.values()) {
    const { id, label = "", identifier = "" } = node;
    if (found.size === MOST_LISTED) break;
    if (!isText(node) || !later.has(id) || label.length > LONGEST || values.has(label)) continue;
    const around = mirror.ancestorsOf(node);
    if (around.some((up) => (added.has(up.id) && views.has(up.role)) || (focusMoved && up.id === focus?.id))) continue;
    const region = around.find((up) => regions.has(up.role) && added.has(up.id));
    const explains = faulty.some(({ hint }) => hint?.includes(label));
    const reads =
      standsAlone &&
      !around.some(({ role }) => records.has(role)) &&
      (faulty.length > 0 || MESSAGE_WORDS.test(label) || MESSAGE_IDENTIFIER.test(identifier));
    if (!(region || explains || reads) || spoken.some((text) => text.includes(label))) continue;
    const why = region ? `: its ${region.role} region arrived with the text already in it` : "";
    const message = `${printString(label)} appeared and was never announced${why}.`;
    const key = region?.id ?? id;
    if (!found.has(key)) found.set(key, { kind: "notAnnounced", message, element: node });
  }
  return [...found.values()];
}
