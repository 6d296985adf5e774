import { useState } from "react";
import { expect, fn } from "storybook/test";

function Cart({ heading, currency, soldOut, onAdd }) {
  const [count, setCount] = useState(0);
  const add = () => {
    setCount(count + 1);
    onAdd("Milk");
  };
  return (
    <section>
      <h2>{heading}</h2>
      <p>{`Total: ${count * 2} ${currency}`}</p>
      <button disabled={soldOut} onClick={add}>
        Add milk
      </button>
    </section>
  );
}

export default {
  title: "Shop/Cart",
  component: Cart,
  tags: ["autodocs"],
  args: { heading: "Your cart", currency: "EUR", soldOut: false, onAdd: fn() },
  argTypes: { currency: { control: "select", options: ["EUR", "GBP", "USD"] } },
};

export const Empty = {};
export const SoldOut = { args: { heading: "Come back tomorrow", soldOut: true } };
export const Filled = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Add milk" }));
    await expect(canvas.getByText("Total: 2 EUR")).toBeVisible();
  },
};
