// Addresses carry passwords and tokens that no test ever typed.
import { SECRET_MASK } from "../../plan/print.ts";

const CREDENTIALS = /(?<=\/\/)[^\s/?#"'<>]+(?=@[\w[])/g;
const PARAMETER = /(?<=[?&#;])([\w.[\]%-]{1,64})=([^\s&#;"'<>\\]+)/g;
const QUERY = /(\?|#(?=[\w-]+=))(?<=\/[^\s"'<>?]{0,2000}.)[^\s"'<>]*[^\s"'<>).,:\\]/g;
/** A route's query, or a part of its path that is long enough to be the token of a sign-in link. */
const ROUTE_DETAIL = /(?<=\?)[^#]+|(?<=\/)(?=[a-z_.-]*\d)[\w.-]{20,}(?![^/?#])/gi;

/** Parameters that hold a secret, whatever the app. */
const SECRET_NAME = /token|secret|passw|pwd|api[_-]?key|jwt|credential/i;
/** Parameters that often hold one, but may also hold a product's code or a sort key. */
const DOUBTFUL_NAME =
  /(?<![a-z])(key|code|pass|pw|pin|otp|sig|signature|auth|authorization|session\w*|sid|ticket|nonce)$/i;

/** From this length, a value with letters and digits counts as a token. Little is lost by masking more in a link. */
export const SHORTEST_TOKEN = { anywhere: 12, inLink: 6 } as const;

function looksGenerated(value: string, shortest: number): boolean {
  const text = value.replace(/%[\da-f]{2}/gi, " ");
  return text.match(/[\w-]+/g)?.some((run) => run.length >= shortest && /\d/.test(run) && /[a-z]/i.test(run)) ?? false;
}

/** Masks the credentials of every URL in a text, and the parameters that may be secret. */
export function maskUrls(text: string, shortestToken: number = SHORTEST_TOKEN.anywhere): string {
  const anonymous = text.includes("@") ? text.replace(CREDENTIALS, SECRET_MASK) : text;
  if (!anonymous.includes("=")) return anonymous;
  return anonymous.replace(PARAMETER, (whole, name: string, value: string) =>
    SECRET_NAME.test(name) || DOUBTFUL_NAME.test(name) || looksGenerated(value, shortestToken)
      ? `${name}=${SECRET_MASK}`
      : whole,
  );
}

/** Masks the whole query of every URL in a text that the app wrote for developers, such as an error's message. */
export function maskQueries(text: string): string {
  return text.replace(QUERY, `$1${SECRET_MASK}`);
}

/** Masks a route's query and tokens. `numbers` keeps different routes different, since that is a change of screen. */
export function maskRoute(route: string, numbers: Map<string, number>): string {
  return route.replace(ROUTE_DETAIL, (detail) => {
    if (!numbers.has(detail)) numbers.set(detail, numbers.size + 1);
    return `${SECRET_MASK}${numbers.get(detail)}`;
  });
}

/** The passwords and tokens in a URL, which the page may go on to show. */
export function secretsInUrl(url: string): string[] {
  const passwords = url.match(CREDENTIALS)?.map((credentials) => credentials.replace(/^[^:]*:/, "")) ?? [];
  const tokens = [...url.matchAll(PARAMETER)].flatMap(([, name = "", value = ""]) =>
    SECRET_NAME.test(name) && !/^(true|false|null|undefined|bearer)$/i.test(value) ? value : [],
  );
  return [...passwords, ...tokens].map((text) => new URLSearchParams(`=${text}`).get("") ?? text);
}
