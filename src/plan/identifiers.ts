// What a plan, a definition or a parameter may be called.
import { words } from "./spelling.ts";

export const NAME_PATTERN = /^[\p{L}_][\p{L}\p{M}\p{Nd}_]*$/u;

/** Swift's keywords. Version 3 refuses them as names, so using one is an extension. */
export const version3Keywords: ReadonlySet<string> = new Set(
  words(`Any Self as associatedtype break case catch class continue default defer deinit do else enum extension
    fallthrough false fileprivate for func guard if import in init inout internal is let nil open operator
    precedencegroup private protocol public repeat rethrows return self static struct subscript super switch throw
    throws true try typealias var where while`),
);
