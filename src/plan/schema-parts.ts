// The building blocks of the plan's schemas.
import * as z from "zod/mini";
import { limits } from "./limits.ts";

export type Schema<Output = unknown> = z.ZodMiniType<Output>;

export const string = z.string();
export const whole = z.int().check(z.gte(0));
export const timeout = z.number().check(z.gt(0), z.lte(limits.timeout));
export const point = z.strictObject({ x: z.number(), y: z.number() });

export const listOf = <Item>(item: Schema<Item>): Schema<readonly Item[]> => z.array(item);

/** A list of at least one item. */
export const some = <Item>(item: Schema<Item>): Schema<readonly Item[]> => z.array(item).check(z.minLength(1));

/** A step for `z.pipe` that lets through only what a type guard accepts. */
export function narrowTo<Wide, Narrow extends Wide>(
  guard: (given: Wide) => given is Narrow,
  message: string,
): z.ZodMiniTransform<Awaited<Narrow>, Wide> {
  return z.transform((given: Wide, context): Narrow => {
    if (guard(given)) return given;
    context.issues.push({ code: "custom", input: given, message });
    return z.NEVER;
  });
}

type Shape = Readonly<Record<string, Schema>>;
type KeysIn<Form extends string> = Form extends `${infer Key} ${infer Rest}` ? Key | KeysIn<Rest> : Form;

/** The object that a form such as "checks ordinal?" describes. */
type FormOf<Fields extends Shape, Form extends string> = Form extends unknown
  ? { readonly [Key in keyof Fields & KeysIn<Form>]: z.output<Fields[Key]> } & {
      readonly [Key in keyof Fields & string as `${Key}?` extends KeysIn<Form> ? Key : never]?: z.output<Fields[Key]>;
    }
  : never;

/**
 * An object that has exactly one of these sets of keys, where `?` marks an optional key. A zod union
 * would parse nested targets once for each branch, and couldn't say which branch was meant.
 */
export function forms<Fields extends Shape, const Form extends string>(
  fields: Fields,
  ...allowed: Form[]
): Schema<FormOf<Fields, Form>> {
  const sets = allowed.map((form) => form.split(" "));
  const rules = sets.map((keys) =>
    Object.keys(fields).flatMap((key) => (keys.includes(`${key}?`) ? [] : { key, present: keys.includes(key) })),
  );
  type Given = Record<string, unknown>;
  const fits = (given: Given): given is Given & FormOf<Fields, Form> =>
    rules.some((form) => form.every(({ key, present }) => present === (given[key] !== undefined)));
  const message = `Give the keys ${sets.map((keys) => `{ ${keys.join(", ")} }`).join(" or ")}.`;
  return z.pipe(z.partial(z.strictObject<Shape>(fields)), narrowTo(fits, message));
}
