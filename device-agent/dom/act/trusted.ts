/** What the agent asks of a driver that has real input. Points are in the agent's own viewport. */
export type TrustedInput =
  | { readonly kind: "key"; readonly key: string }
  | { readonly kind: "type"; readonly text: string }
  | { readonly kind: "move"; readonly x: number; readonly y: number }
  /** `leave` takes the mouse off the page. `activation` is what a real click unlocks, such as popups. */
  | { readonly kind: "down" | "up" | "leave" | "activation" }
  /** Lets the page read the clipboard, as its user would when asked. */
  | { readonly kind: "allowClipboard" }
  /** Answered with what covers that point in the documents around the agent's frame, if anything. */
  | { readonly kind: "cover"; readonly x: number; readonly y: number };

export type Trusted = (input: TrustedInput) => Promise<string | void>;
