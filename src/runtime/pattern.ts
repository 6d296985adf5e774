// Runs a compiled pattern over a text, in time proportional to the text's length times the pattern's size.
import { type Automaton, compilePattern, type State } from "../plan/pattern.ts";

/** The places in the text at which a match of the automaton ends, wherever it began. */
function matchEnds({ first, backward }: Automaton, characters: ArrayLike<string>): Set<number> {
  const ends = new Set<number>();
  const lookarounds = new Map<Automaton, Set<number>>();
  const lastVisit = new Map<State, number>();

  function holds(state: Exclude<State, { type: "character" | "choice" | "accept" }>, at: number): boolean {
    if (state.type === "wordBoundary") {
      return (state.word.test(characters[at - 1] ?? "") !== state.word.test(characters[at] ?? "")) !== state.negate;
    }
    if (state.type !== "lookaround") return at === (state.type === "start" ? 0 : characters.length);
    const places = lookarounds.get(state.automaton) ?? matchEnds(state.automaton, characters);
    lookarounds.set(state.automaton, places);
    return places.has(at) !== state.negate;
  }

  let pending: State[] = [];
  for (let count = 0; count <= characters.length; count++) {
    const at = backward ? characters.length - count : count;
    const character = characters[backward ? at - 1 : at];
    const following: State[] = [];
    for (let state: State | undefined = first; state; state = pending.pop()) {
      if (lastVisit.get(state) === at) continue;
      lastVisit.set(state, at);
      if (state.type === "accept") ends.add(at);
      else if (state.type === "choice") pending.push(...state.options);
      else if (state.type !== "character") {
        if (holds(state, at)) pending.push(state.next);
      } else if (character !== undefined && state.test.test(character)) following.push(state.next);
    }
    pending = following;
  }
  return ends;
}

/** Gives the same answers as `RegExp.prototype.test`. */
export function patternTest(source: string, flags: string): (text: string) => boolean {
  const automaton = compilePattern(source, flags);
  // With the u flag, a character is a code point. Without it, it is a UTF-16 unit.
  return (text) => matchEnds(automaton, flags.includes("u") ? Array.from(text) : text).size > 0;
}
