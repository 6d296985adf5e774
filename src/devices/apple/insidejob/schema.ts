// The parts of TheInsideJob's replies that are read. Other keys are ignored.
import * as z from "zod";

const text = z.string().nullish();
const named = z.array(z.object({ name: z.string() }));
const point = z.object({ x: z.number(), y: z.number() });
const size = z.object({ width: z.number(), height: z.number() });
const path = z.object({ indices: z.array(z.number()) });
const names = z.object({ label: text, identifier: text });

const element = z.object({
  label: text,
  value: text,
  identifier: text,
  hint: text,
  traits: z.array(z.string()),
  customContent: z.array(z.object({ label: z.string(), value: z.string(), isImportant: z.boolean() })),
  customRotors: named,
  visibility: z.string(),
  traversalIndex: z.number(),
});

const container = z.object({
  type: z.record(
    z.string(),
    z.object({ label: text, value: text, rowCount: z.number().optional(), columnCount: z.number().optional() }),
  ),
  identifier: text,
  scrollableContentSize: size.nullish(),
  frame: z.object({ origin: point, size }),
  isModalBoundary: z.boolean(),
  customActions: named,
});

export type Element = z.output<typeof element>;
export type Container = z.output<typeof container> & { readonly children: readonly Node[] };
export interface Node {
  readonly element?: Element | undefined;
  readonly container?: Container | undefined;
}

/** What an item of our tree was made from. */
export interface Source {
  readonly element?: Element;
  readonly inViewport?: boolean;
  readonly container?: Container;
  readonly containerName?: string;
}

const node: z.ZodType<Node> = z.object({
  element: element.optional(),
  container: container.extend({ children: z.array(z.lazy(() => node)) }).optional(),
});

const action = z.union([z.enum(["activate", "typeText", "increment", "decrement"]), z.object({ custom: z.string() })]);
const frame = z.object({ rect: point.extend(size.shape).optional() });

export const wholeInterface = z.object({
  tree: z.array(node),
  annotations: z.object({
    elements: z.array(
      z.object({
        path,
        actions: z.array(action),
        geometry: z.object({ screen: z.object({ visibility: z.string(), frame: frame.optional() }) }),
      }),
    ),
    containers: z.array(z.object({ path, containerName: text })),
  }),
  diagnostics: z.object({ discovery: z.object({ state: z.string() }).optional() }).optional(),
});

const snapshot = z.object({
  // Often a repeat, so it is parsed only if it is needed.
  interface: z.instanceof(Buffer),
  context: z.object({ firstResponder: z.unknown().optional() }),
});
const notification = z.object({ text, element: z.object({ assertable: names }).nullish() });

const evidence = z.object({
  baseline: snapshot.optional(),
  events: z.array(
    z.object({
      elementsChanged: z.object({ _0: snapshot }).optional(),
      screenChanged: z.object({}).optional(),
      noChange: z.object({}).optional(),
      notification: z.object({ _0: notification }).optional(),
    }),
  ),
  current: snapshot.optional(),
  coverage: z.object({ complete: z.object({}).optional(), incomplete: z.object({ _0: z.looseObject({}) }).optional() }),
});

const found = z.object({ semantics: z.object({ assertable: names }) });
const rotorResult = z.object({
  foundElement: found.optional(),
  textRange: z.object({ rangeDescription: z.string(), text }).optional(),
});

const result = z.object({
  outcome: z.object({ kind: z.string(), failureKind: z.string().optional() }),
  message: text,
  payload: z.union([z.string(), rotorResult]).optional(),
});
const subjectEvidence = z.object({ element: found }).optional();

export const actionResult = result.extend({
  evidence: z.object({ subjectEvidence, observation: z.object({ observationEvidence: evidence.optional() }) }),
});

const failure = z.object({ category: z.string(), observed: z.string() }).optional();
const observed = z.object({ observation: evidence });
/** A wait that passed, or that ran its `else`, has its evidence under `expectation`. One that failed doesn't. */
const waitEvidence = z.object({ expectation: observed.optional(), observation: evidence.optional() });
const waited = z.object({ node: z.object({ evidence: waitEvidence.nullish(), failure }) });
/** The result repeats the observation, which is read only once. */
const actionEvidence = z.object({
  result: result.extend({ evidence: z.object({ subjectEvidence }) }).optional(),
  expectationEvidence: observed.optional(),
});
const acted = z.object({ type: z.string(), evidence: actionEvidence.nullish(), failure });
const branched = acted.extend({ children: z.array(z.object({ node: acted })) });

export const waitResult = z.object({ steps: z.tuple([waited]) }).transform(({ steps }) => steps[0].node);
/** The action's step, or the warning that a guard ran in its place. */
export const stepResult = z
  .object({ steps: z.tuple([z.object({ node: branched })]) })
  .transform(({ steps: [{ node: step }] }) => step.children[0]?.node ?? step);
export const notifications = z.array(notification);
export const screen = z.object({ pngData: z.string(), width: z.number().positive(), height: z.number().positive() });

export type Interface = z.output<typeof wholeInterface>;
export type Snapshot = z.output<typeof snapshot>;
export type Evidence = z.output<typeof evidence>;
export type Notification = z.output<typeof notification>;
export type Result = z.output<typeof result> & { evidence: { subjectEvidence?: z.output<typeof subjectEvidence> } };
