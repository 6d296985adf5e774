// What happened during a step, and when.
import { tenths } from "../runtime/flow/record.ts";
import type { History, HistoryEvent, StepReceipt } from "../runtime/receipt.ts";
import { inert, plural, quote } from "./inert.ts";
import type { TimelineEntry } from "./model.ts";

/** A longer timeline loses its middle. */
const TIMELINE_ENTRIES = 16;

function describeEvent(event: HistoryEvent): (readonly [TimelineEntry[1], string])[] {
  switch (event.type) {
    case "begin":
      return [["action", "action sent"]];
    case "patch": {
      if (event.cause === "background") return [];
      const count = (event.put?.length ?? 0) + (event.remove?.length ?? 0);
      const parts = [
        event.reset
          ? "new document"
          : count > 0 && `${plural(count, "element")} ${event.cause ? "scrolled" : "changed"}`,
        !event.reset && event.overlay !== undefined && (event.overlay ? "overlay shown" : "overlay closed"),
        !event.reset && event.focus !== undefined && "focus moved",
      ].filter(Boolean);
      return [
        ...(parts.length > 0 ? [["change", parts.join(", ")] as const] : []),
        ...(event.downloads ?? []).map((name) => ["change", `downloaded ${quote(name)}`] as const),
        ...(event.announcements ?? []).map(({ text }) => ["announced", `announced ${quote(text)}`] as const),
      ];
    }
    case "settled":
      return [["settled", "settled"]];
    case "covered":
      return [["trouble", `covered by ${inert(event.by)}`]];
    case "error":
      return [["trouble", `${event.source ?? "exception"}: ${inert(event.message)}`]];
    case "pending":
      return [["trouble", "deadline reached"]];
    case "lost":
    case "abort":
    case "refused":
      return [["trouble", inert(event.reason)]];
    default:
      return [];
  }
}

export function timelineOf({ events, startMs }: StepReceipt, history: History): TimelineEntry[] {
  const all = history.events
    .slice(events.start, events.end)
    .flatMap((event) =>
      describeEvent(event).map(([kind, text]): TimelineEntry => [tenths(Math.max(0, event.at - startMs)), kind, text]),
    );
  const cut = all[TIMELINE_ENTRIES / 2];
  if (all.length <= TIMELINE_ENTRIES + 1 || !cut) return all;
  return [
    ...all.slice(0, TIMELINE_ENTRIES / 2),
    [cut[0], "change", `… ${all.length - TIMELINE_ENTRIES} more`],
    ...all.slice(-TIMELINE_ENTRIES / 2),
  ];
}
