// The server's evidence as captures and announcements, in the order that they happened.
import type { Moment, Spoken } from "../capture.ts";
import { decode, parseJson, Refusal } from "../errors.ts";
import type { Connection } from "./connection.ts";
import * as schema from "./schema.ts";
import { type Reading, readInterface, type Source } from "./tree.ts";

function spokenOf({ text, element }: schema.Notification): Spoken {
  const { label, identifier } = element?.assertable ?? {};
  const speaker = { label: label ?? undefined, identifier: identifier ?? undefined };
  return { text: text ?? label ?? "", ...(element && { element: speaker }) };
}

export function requireComplete(evidence: schema.Evidence | undefined, otherwise = "it sent none"): schema.Evidence {
  if (evidence?.coverage.complete) return evidence;
  const why = Object.keys(evidence?.coverage.incomplete?._0 ?? {}).join() || otherwise;
  throw new Refusal(`TheInsideJob's evidence is incomplete (${why}), so the step can't be proved.`);
}

export class Observer {
  /** The latest capture. */
  reading: Reading | undefined;
  /** The server's list of notifications when it was last asked, as JSON. */
  private heard: string[] = [];

  constructor(private readonly connection: Connection) {}

  /** What happened between the last request and this one's baseline. */
  async before({ baseline, events }: schema.Evidence): Promise<Moment<Source>[]> {
    const spoken = await this.missed(events.flatMap(({ notification }) => notification?._0 ?? []));
    return [{ capture: baseline && this.read(baseline), spoken }];
  }

  /** A capture's notifications come before its tree. A boundary's blank tree is no state of the app. */
  after({ baseline, events, current }: schema.Evidence): Moment<Source>[] {
    const moments: Moment<Source>[] = [];
    let spoken: Spoken[] = [];
    let boundary = false;
    events.forEach(({ notification, screenChanged, elementsChanged }, index) => {
      const snapshot = elementsChanged?._0;
      if (notification) spoken.push(spokenOf(notification._0));
      else if (screenChanged) boundary = true;
      else if (!(snapshot && events[index + 1]?.screenChanged && this.interfaceOf(snapshot).tree.length === 0)) {
        moments.push({ capture: snapshot && this.read(snapshot, boundary), spoken });
        spoken = [];
        boundary &&= !snapshot;
      }
    });
    const repeats = !current || (baseline && events.at(-1)?.noChange && !boundary);
    return [...moments, { capture: repeats ? undefined : this.read(current, boundary), spoken }];
  }

  private interfaceOf(snapshot: schema.Snapshot): schema.Interface {
    const { name } = this.connection;
    return decode(schema.wholeInterface, parseJson(snapshot.interface.toString(), name), name);
  }

  private read(snapshot: schema.Snapshot, boundary = false): Reading {
    const { firstResponder } = snapshot.context;
    this.reading = readInterface(this.interfaceOf(snapshot), { firstResponder, boundary, title: this.reading?.title });
    return this.reading;
  }

  /** What is said between two requests is in neither's evidence, and only the server's own list has it. */
  private async missed(inEvidence: readonly schema.Notification[]): Promise<Spoken[]> {
    const all = await this.connection.request("getNotifications", undefined, schema.notifications);
    const accounted = [...this.heard, ...inEvidence.map((each) => JSON.stringify(each))];
    this.heard = all.map((each) => JSON.stringify(each));
    const missed = all.filter((each) => {
      const index = accounted.indexOf(JSON.stringify(each));
      if (index >= 0) accounted.splice(index, 1);
      return index < 0;
    });
    return missed.map(spokenOf);
  }
}
