// Runs a compiled pattern over a text, at worst in time proportional to the text's length times the pattern's size.
// Each set of states that is met is cached with where it leads, so most characters cost only one look-up.
import { type Automaton, compilePattern, type State } from "../plan/pattern.ts";

type Assertion = Exclude<State, { type: "character" | "choice" | "accept" }>;

/** The states that the automaton can be in before it reads a character. */
interface StateSet {
  readonly states: readonly State[];
  /** By the answers of the pattern's assertions at a place, followed by the character there. */
  readonly steps: Map<string, Step>;
}

interface Step {
  /** Whether a match ends at this place. */
  readonly accepts: boolean;
  readonly next: StateSet;
}

/** An unlucky pattern has exponentially many sets of states, so the cache is emptied when it has this many steps. */
const MAX_CACHED_STEPS = 5000;

class Matcher {
  private readonly automaton: Automaton;
  private readonly numbers = new Map<State, number>();
  private readonly assertions: Assertion[] = [];
  private readonly lookarounds = new Map<State, Matcher>();
  private readonly sets = new Map<string, StateSet>();
  private cachedSteps = 0;

  constructor(automaton: Automaton) {
    this.automaton = automaton;
    // A Set's iterator also visits what is added on the way.
    const states = new Set([automaton.first]);
    for (const state of states) {
      this.numbers.set(state, this.numbers.size);
      if (state.type === "accept") continue;
      for (const next of state.type === "choice" ? state.options : [state.next]) states.add(next);
      if (state.type !== "choice" && state.type !== "character") this.assertions.push(state);
      if (state.type === "lookaround") this.lookarounds.set(state, new Matcher(state.automaton));
    }
  }

  /** The places in the text at which a match ends, wherever it began. */
  matchEnds(characters: ArrayLike<string>): Set<number> {
    const { backward } = this.automaton;
    const tests = this.assertions.map((assertion) => this.testFor(assertion, characters));
    const ends = new Set<number>();
    let set = this.setOf([]);
    for (let count = 0; count <= characters.length; count++) {
      const at = backward ? characters.length - count : count;
      const character = characters[backward ? at - 1 : at] ?? "";
      let answers = "";
      for (const test of tests) answers += test(at) ? "y" : "n";
      const step = set.steps.get(answers + character) ?? this.addStep(set, answers, character);
      if (step.accepts) ends.add(at);
      set = step.next;
    }
    return ends;
  }

  private testFor(assertion: Assertion, characters: ArrayLike<string>): (at: number) => boolean {
    if (assertion.type === "wordBoundary") {
      const isWord = (at: number): boolean => assertion.word.test(characters[at] ?? "");
      return (at) => (isWord(at - 1) !== isWord(at)) !== assertion.negate;
    }
    if (assertion.type !== "lookaround") return (at) => at === (assertion.type === "start" ? 0 : characters.length);
    const places = this.lookarounds.get(assertion)?.matchEnds(characters);
    return (at) => places?.has(at) !== assertion.negate;
  }

  private addStep(set: StateSet, answers: string, character: string): Step {
    if (++this.cachedSteps > MAX_CACHED_STEPS) {
      this.sets.clear();
      this.cachedSteps = 0;
    }
    const holding = new Set<State>(this.assertions.filter((_, index) => answers[index] === "y"));
    const following = new Set<State>();
    // A match may begin at any place, so the first state is always among them.
    const reached = new Set([this.automaton.first, ...set.states]);
    let accepts = false;
    for (const state of reached) {
      if (state.type === "accept") accepts = true;
      else if (state.type === "choice") for (const option of state.options) reached.add(option);
      else if (holding.has(state)) reached.add(state.next);
      else if (state.type === "character" && state.test.test(character)) following.add(state.next);
    }
    const step = { accepts, next: this.setOf([...following]) };
    set.steps.set(answers + character, step);
    return step;
  }

  private setOf(states: readonly State[]): StateSet {
    const key = Int32Array.from(states, (state) => this.numbers.get(state) ?? 0)
      .sort()
      .join();
    const set = this.sets.get(key) ?? { states, steps: new Map() };
    this.sets.set(key, set);
    return set;
  }
}

/** Gives the same answers as `RegExp.prototype.test`. */
export function patternTest(source: string, flags: string): (text: string) => boolean {
  const matcher = new Matcher(compilePattern(source, flags));
  // With the u flag, a character is a code point. Without it, it is a UTF-16 unit.
  return (text) => matcher.matchEnds(flags.includes("u") ? Array.from(text) : text).size > 0;
}
