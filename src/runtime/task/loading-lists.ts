// A list that shows a loading indicator in place of all its rows says nothing about which of them the app still has.
import { NONE, type NodeId, type TreeNode } from "../../protocol/node.ts";
import type { Mirror } from "../mirror.ts";
import { findAll } from "../resolve.ts";
import { isAbsentState } from "../watch/absence.ts";
import { isRow } from "../watch/rows.ts";
import { conjuncts, everyPart, type Watch } from "../watch/watch.ts";

/** A list of several rows, as it was at the baseline. One of them held a match that is expected to go. */
export interface WatchedList {
  readonly id: NodeId;
  /** The part of the expectation that is about the row. */
  readonly part: Watch["source"];
  /** The list's ancestors, nearest first, each with the children that it had. The last stands for the page. */
  readonly around: readonly { readonly id: NodeId; readonly children: ReadonlySet<NodeId> }[];
  /** The indicators that the page already had. */
  readonly indicators: ReadonlySet<NodeId>;
}

const LOADING = /^loading\b.{0,30}(…|\.\.\.)$|^loading$/i;

/** A progress bar with a value, or with a name such as "Scanning", tells of a job that may well outlast the step. */
function isIndicator({ role, traits, label, value }: TreeNode): boolean {
  if (traits?.includes("busy")) return true;
  return label ? LOADING.test(label) : role === "progressbar" && !value;
}

const indicatorsIn = (mirror: Mirror): ReadonlySet<NodeId> =>
  mirror.lookUp("loading", (node) => (isIndicator(node) ? 1 : undefined), 1);

/** The children that can hold data, so not a table's caption or its row of headers. */
function dataIn(id: NodeId, mirror: Mirror): TreeNode[] {
  const isHeader = (node: TreeNode): boolean =>
    node.role === "caption" || (node.role === "row" && mirror.childrenOf(node.id).at(-1)?.role === "columnheader");
  return mirror
    .childrenOf(id)
    .flatMap((node) => (node.role === "rowgroup" ? dataIn(node.id, mirror) : isHeader(node) ? [] : node));
}

function listOf(match: TreeNode, mirror: Mirror): TreeNode | undefined {
  const path = [match, ...mirror.ancestorsOf(match)];
  const row = path.findIndex(isRow);
  return row < 0 ? undefined : path.slice(row + 1).find(({ role }) => role !== "rowgroup");
}

/** Call at the baseline. */
export function watchLists(watch: Watch, mirror: Mirror): WatchedList[] {
  const childrenOf = new Map<NodeId, ReadonlySet<NodeId>>();
  const withChildren = (id: NodeId): WatchedList["around"][number] => {
    const children = childrenOf.get(id) ?? new Set(mirror.childrenOf(id).map((child) => child.id));
    childrenOf.set(id, children);
    return { id, children };
  };
  let indicators: ReadonlySet<NodeId> | undefined;
  return conjuncts(watch).flatMap(({ source }) => {
    if (source.type !== "disappeared" && !isAbsentState(source)) return [];
    const lists = new Set(findAll(mirror, source.target, "known").flatMap((match) => listOf(match, mirror) ?? []));
    return [...lists]
      .filter(({ id }) => dataIn(id, mirror).filter(isRow).length > 1)
      .map((list) => ({
        id: list.id,
        part: source,
        around: [...mirror.ancestorsOf(list).map(({ id }) => id), NONE].map(withChildren),
        indicators: (indicators ??= new Set(indicatorsIn(mirror))),
      }));
  });
}

/** The new indicator, if that is all that the list holds and all that has come beside it or in its place. */
function indicatorFor({ id, around, indicators }: WatchedList, mirror: Mirror): TreeNode | undefined {
  const isNew = (node: TreeNode): boolean => isIndicator(node) && !indicators.has(node.id);
  const parent = around.find((each) => each.id === NONE || mirror.get(each.id));
  const added = parent ? mirror.childrenOf(parent.id).filter((child) => !parent.children.has(child.id)) : [];
  const shown = [...dataIn(id, mirror), ...added];
  for (const node of shown) {
    // A container's name, such as that of a list, is no data.
    if (!mirror.hasChildren(node.id) && !isIndicator(node) && (node.label || node.value)) return undefined;
    for (const child of dataIn(node.id, mirror)) shown.push(child);
  }
  return [...shown, ...mirror.resolve([id, ...around.map((each) => each.id)])].find(isNew);
}

/** A list that is still loading, unless the expectation names its indicator and so is about that very state. */
export function findLoadingList(
  lists: readonly WatchedList[],
  watch: Watch,
  mirror: Mirror,
): { readonly part: Watch["source"]; readonly indicator: TreeNode } | undefined {
  if (lists.length === 0) return undefined;
  const actual = mirror.actual();
  if (indicatorsIn(actual).size === 0) return undefined;
  const isExpected = ({ source }: Watch): boolean =>
    "target" in source && findAll(actual, source.target).some(isIndicator);
  if (everyPart(watch).some(isExpected)) return undefined;
  for (const list of lists) {
    const indicator = indicatorFor(list, actual);
    if (indicator) return { part: list.part, indicator };
  }
  return undefined;
}
