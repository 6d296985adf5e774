// The closed sets of names that a plan may use.

const words = (text: string): readonly string[] => text.trim().split(/\s+/);

/** WAI-ARIA 1.3 with its graphics module, and `text` for a run of static text. */
const roleNames = [
  "alert",
  "alertdialog",
  "application",
  "article",
  "banner",
  "blockquote",
  "button",
  "caption",
  "cell",
  "checkbox",
  "code",
  "columnheader",
  "combobox",
  "comment",
  "complementary",
  "contentinfo",
  "definition",
  "deletion",
  "dialog",
  "document",
  "emphasis",
  "feed",
  "figure",
  "form",
  "generic",
  "graphics-document",
  "graphics-object",
  "graphics-symbol",
  "grid",
  "gridcell",
  "group",
  "heading",
  "image",
  "insertion",
  "link",
  "list",
  "listbox",
  "listitem",
  "log",
  "main",
  "mark",
  "marquee",
  "math",
  "menu",
  "menubar",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "meter",
  "navigation",
  "note",
  "option",
  "paragraph",
  "progressbar",
  "radio",
  "radiogroup",
  "region",
  "row",
  "rowgroup",
  "rowheader",
  "scrollbar",
  "search",
  "searchbox",
  "sectionfooter",
  "sectionheader",
  "separator",
  "slider",
  "spinbutton",
  "status",
  "strong",
  "subscript",
  "suggestion",
  "superscript",
  "switch",
  "tab",
  "table",
  "tablist",
  "tabpanel",
  "term",
  "text",
  "textbox",
  "time",
  "timer",
  "toolbar",
  "tooltip",
  "tree",
  "treegrid",
  "treeitem",
  "iframe",
] as const;

/** The publishing module of WAI-ARIA. */
const documentRoles = words(`abstract acknowledgments afterword appendix backlink biblioentry bibliography biblioref
  chapter colophon conclusion cover credit credits dedication endnote endnotes epigraph epilogue errata example
  footnote foreword glossary glossref index introduction noteref notice pagebreak pagefooter pageheader pagelist part
  preface prologue pullquote qna subtitle tip toc`).map((name) => `doc-${name}`);

export const knownRoles: readonly string[] = [...roleNames, ...documentRoles];

export const roleSynonyms: ReadonlyMap<string, string> = new Map([
  ["img", "image"],
  ["directory", "list"],
]);

export type Role = (typeof roleNames)[number] | "img" | "directory" | `doc-${string}`;

export const containerTypes = ["none", "semanticGroup", "list", "landmark", "dataTable", "tabBar", "series"] as const;

/** What people call a role, trait or key when no spelling distance would find it. */
export const otherWords: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    disabled: ["notEnabled"],
    heading: ["header"],
    header: ["heading"],
    footer: ["contentinfo"],
    text: ["staticText"],
    textbox: ["textEntry"],
    input: ["textbox", "textEntry"],
    textarea: ["textbox"],
    select: ["combobox"],
    nav: ["navigation"],
    modal: ["dialog"],
    switch: ["switchButton"],
    radio: ["radioButton"],
    tab: ["tabBarItem"],
    slider: ["adjustable"],
    ctrl: ["Control"],
    cmd: ["Meta"],
    command: ["Meta"],
    option: ["Alt"],
    esc: ["Escape"],
    return: ["Enter"],
    del: ["Delete"],
    up: ["ArrowUp"],
    down: ["ArrowDown"],
    left: ["ArrowLeft"],
    right: ["ArrowRight"],
    announcement: ["notification"],
    click: ["activate"],
    tap: ["activate"],
    fill: ["typeText"],
    type: ["typeText"],
    testid: ["identifier"],
    id: ["identifier"],
  }),
);

export const modifierKeys = words(`Shift Control Alt Meta ControlOrMeta ShiftLeft ShiftRight ControlLeft ControlRight
  AltLeft AltRight AltGraph MetaLeft MetaRight`);

export const namedKeys = [
  ...modifierKeys,
  ...words(`Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft
    ArrowRight CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu Backquote Minus Equal Backslash BracketLeft
    BracketRight Semicolon Quote Comma Period Slash NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal
    NumpadEnter AudioVolumeMute AudioVolumeDown AudioVolumeUp MediaTrackNext MediaTrackPrevious MediaPlayPause`),
];

export function isKey(key: string): boolean {
  return /^(?:.|Key[A-Z]|(?:Digit|Numpad)\d|F(?:[1-9]|1[0-2]))$/su.test(key) || namedKeys.includes(key);
}

export const NAME_PATTERN = /^[\p{L}_][\p{L}\p{M}\p{Nd}_]*$/u;

/** Swift's keywords. Version 3 refuses them as names, so using one is an extension. */
export const version3Keywords: ReadonlySet<string> = new Set(
  words(`Any Self as associatedtype break case catch class continue default defer deinit do else enum extension
    fallthrough false fileprivate for func guard if import in init inout internal is let nil open operator
    precedencegroup private protocol public repeat rethrows return self static struct subscript super switch throw
    throws true try typealias var where while`),
);

/** Every function of the language. */
export const builderNames = words(`contains prefix suffix exactly isEmpty secret label value hint identifier traits
  role actions customContent rotors having exclude containerType rowCount columnCount modalBoundary scrollable element
  container within exists missing focused count appeared disappeared updated elementsChanged screenChanged notification
  inOrder allOf never activate typeText choose increment decrement customAction rotor press hover reveal upload edit
  setPasteboard dismiss dismissKeyboard magicTap takeScreenshot open oneFingerTap longPress swipe drag waitFor when
  forEach repeatUntil warn fail heist define invoke param targetParam`);

/** Words that printed source can't use for a variable. */
export const takenWords: ReadonlySet<string> = new Set([
  ...builderNames,
  ...words(`arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof undefined var void while with yield`),
]);
