// The server's evidence as captures and announcements, in the order that they happened.
import type { Sample, Spoken } from "../capture.ts";
import { decode, parseJson, StepRefused } from "../errors.ts";
import type { Connection } from "./connection.ts";
import * as schema from "./schema.ts";
import type { Source } from "./schema.ts";
import { type Reading, readInterface } from "./tree.ts";

function spokenOf({ text, element }: schema.Notification): Spoken {
  const { label, identifier } = element?.assertable ?? {};
  const speaker = { label: label ?? undefined, identifier: identifier ?? undefined };
  return { text: text ?? label ?? "", ...(element && { element: speaker }) };
}

export function requireComplete(evidence: schema.Evidence | undefined, otherwise = "it sent none"): schema.Evidence {
  if (evidence?.coverage.complete) return evidence;
  const why = Object.keys(evidence?.coverage.incomplete?._0 ?? {}).join() || otherwise;
  throw new StepRefused(`TheInsideJob's evidence is incomplete (${why}), so the step can't be proved.`);
}

export class Observer {
  /** The latest capture. */
  reading: Reading | undefined;
  /** A search has just refreshed the rows that the server remembers, so captures include them. */
  withRemembered = false;
  private snapshot: schema.Snapshot | undefined;
  /** The server's list of notifications when it was last asked, as JSON. */
  private heard: string[] = [];

  constructor(private readonly connection: Connection) {}

  /** What happened between the last request and this one's baseline. */
  async before({ baseline, events }: schema.Evidence): Promise<Sample<Source>[]> {
    const spoken = await this.missed(events.flatMap(({ notification }) => notification?._0 ?? []));
    return [{ capture: baseline && this.read(baseline), spoken }];
  }

  /**
   * What happened after the baseline. The server lists a capture's notifications before its tree. On a new screen
   * it first sends an empty tree, which the app never showed, so that one is skipped.
   */
  after({ baseline, events, current }: schema.Evidence): Sample<Source>[] {
    const samples: Sample<Source>[] = [];
    let spoken: Spoken[] = [];
    let boundary = false;
    events.forEach(({ notification, screenChanged, elementsChanged }, index) => {
      const snapshot = elementsChanged?._0;
      if (notification) spoken.push(spokenOf(notification._0));
      else if (screenChanged) boundary = true;
      else if (!(snapshot && events[index + 1]?.screenChanged && this.interfaceOf(snapshot).tree.length === 0)) {
        samples.push({ capture: snapshot && this.read(snapshot, boundary), spoken });
        spoken = [];
        boundary &&= !snapshot;
      }
    });
    const repeats = !current || (baseline && events.at(-1)?.noChange && !boundary);
    return [...samples, { capture: repeats ? undefined : this.read(current, boundary), spoken }];
  }

  /** Ends the use of remembered rows. Gives the latest capture without them, if it had any. */
  forgetRemembered(): Sample<Source>[] {
    if (!this.withRemembered || !this.snapshot) return [];
    this.withRemembered = false;
    return [{ capture: this.read(this.snapshot) }];
  }

  private interfaceOf(snapshot: schema.Snapshot): schema.Interface {
    const { name } = this.connection;
    return decode(schema.wholeInterface, parseJson(snapshot.interface.toString(), name), name);
  }

  private read(snapshot: schema.Snapshot, boundary = false): Reading {
    const { firstResponder } = snapshot.context;
    const context = { firstResponder, boundary, title: this.reading?.title, withRemembered: this.withRemembered };
    this.snapshot = snapshot;
    this.reading = readInterface(this.interfaceOf(snapshot), context);
    return this.reading;
  }

  /**
   * Finds the announcements made between two requests. Neither request's evidence has them, but the server's list
   * of recent notifications does.
   */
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
