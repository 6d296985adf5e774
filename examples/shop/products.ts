export interface Product {
  readonly name: string;
  readonly unit: string;
  readonly cents: number;
  readonly colour: string;
}

export const products: readonly Product[] = [
  { name: "Milk", unit: "1 litre", cents: 189, colour: "#dcebf7" },
  { name: "Eggs", unit: "box of 6", cents: 325, colour: "#fbeccb" },
  { name: "Bread", unit: "sourdough", cents: 450, colour: "#efdcc6" },
  { name: "Oat Milk", unit: "1 litre", cents: 240, colour: "#e9e6d4" },
  { name: "Apples", unit: "bag of 4", cents: 275, colour: "#f8d9d4" },
  { name: "Coffee", unit: "250 g", cents: 890, colour: "#e2d5cf" },
];

export const price = (cents: number): string => `$${(cents / 100).toFixed(2)}`;

export const totalOf = (cart: readonly Product[]): string => price(cart.reduce((sum, { cents }) => sum + cents, 0));

/** `2 items, $5.14` */
export const subtotalOf = (cart: readonly Product[]): string =>
  `${cart.length} ${cart.length === 1 ? "item" : "items"}, ${totalOf(cart)}`;
