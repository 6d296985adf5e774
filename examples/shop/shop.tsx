import { useEffect, useId, useRef, useState, type ReactElement } from "react";
import { price, products, subtotalOf, totalOf, type Product } from "./products.ts";

const PAYMENT_MS = 120;

export function Shop(): ReactElement {
  const [cart, setCart] = useState<readonly Product[]>([]);
  const [stage, setStage] = useState<"shopping" | "paying" | "paid">("shopping");
  const [news, setNews] = useState("");

  function add(product: Product): void {
    setCart([...cart, product]);
    setNews(`${product.name} added to cart`);
  }

  function remove(product: Product): void {
    setCart(cart.filter((each) => each !== product));
    setNews(`${product.name} removed from cart`);
  }

  function pay(): void {
    setStage("paying");
    setTimeout(() => {
      setStage("paid");
      setNews(`Paid ${totalOf(cart)}`);
    }, PAYMENT_MS);
  }

  function startOver(): void {
    setCart([]);
    setNews("");
    setStage("shopping");
  }

  return (
    <>
      {stage === "paid" ? (
        <Confirmation cart={cart} onDone={startOver} />
      ) : (
        <main className="shop">
          <h1>Corner Shop</h1>
          <Shelf onAdd={add} />
          <Cart cart={cart} paying={stage === "paying"} onRemove={remove} onPay={pay} />
        </main>
      )}
      <div role="status" className="news">
        {news}
      </div>
    </>
  );
}

function Shelf({ onAdd }: { onAdd: (product: Product) => void }): ReactElement {
  const [search, setSearch] = useState("");
  const found = products.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <div className="shelf">
      <input
        type="search"
        aria-label="Search Items"
        placeholder="Search Items"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div className="products">
        {found.map((product) => (
          <Tile key={product.name} product={product} onAdd={() => onAdd(product)} />
        ))}
      </div>
      {found.length === 0 && <p className="quiet">Nothing matches your search.</p>}
    </div>
  );
}

function Tile({ product, onAdd }: { product: Product; onAdd: () => void }): ReactElement {
  const details = useId();
  return (
    <button className="tile" aria-label={product.name} aria-describedby={details} onClick={onAdd}>
      <span className="picture" style={{ background: product.colour }} aria-hidden>
        {product.name[0]}
      </span>
      <strong>{product.name}</strong>
      <span id={details} className="quiet">
        {`${price(product.cents)}, ${product.unit}`}
      </span>
    </button>
  );
}

interface CartProps {
  cart: readonly Product[];
  paying: boolean;
  onRemove: (product: Product) => void;
  onPay: () => void;
}

function Cart({ cart, paying, onRemove, onPay }: CartProps): ReactElement {
  return (
    <section className="card">
      <h2>Cart</h2>
      {cart.length === 0 && <p className="quiet">Your cart is empty.</p>}
      {[...new Set(cart)].map((product) => (
        <div key={product.name} className="line">
          <p>{`${cart.filter((each) => each === product).length} × ${product.name}`}</p>
          <button aria-label={`Remove ${product.name}`} disabled={paying} onClick={() => onRemove(product)}>
            Remove
          </button>
        </div>
      ))}
      <div role="group" aria-label="subtotal" className="subtotal">
        {subtotalOf(cart)}
      </div>
      <button className="primary" disabled={cart.length === 0} aria-busy={paying} onClick={paying ? undefined : onPay}>
        Pay
      </button>
    </section>
  );
}

function Confirmation({ cart, onDone }: { cart: readonly Product[]; onDone: () => void }): ReactElement {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <main className="card confirmation">
      <h1 ref={heading} tabIndex={-1}>
        Payment Complete
      </h1>
      <p className="quiet">{`Total ${totalOf(cart)}`}</p>
      <button className="primary" onClick={onDone}>
        Keep Shopping
      </button>
    </main>
  );
}
