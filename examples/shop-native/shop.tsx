import { useState, type ReactElement } from "react";
import { AccessibilityInfo, FlatList, Pressable, StyleSheet, Text, TextInput, View } from "react-native";
import type { HostInstance, PressableProps } from "react-native";
import { price, products, subtotalOf, totalOf, type Product } from "../shop/products.ts";

const PAYMENT_MS = 120;

export function Shop(): ReactElement {
  const [cart, setCart] = useState<readonly Product[]>([]);
  const [stage, setStage] = useState<"shopping" | "paying" | "paid">("shopping");

  function add(product: Product): void {
    setCart([...cart, product]);
    AccessibilityInfo.announceForAccessibility(`${product.name} added to cart`);
  }

  function remove(product: Product): void {
    setCart(cart.filter((each) => each !== product));
    AccessibilityInfo.announceForAccessibility(`${product.name} removed from cart`);
  }

  function pay(): void {
    setStage("paying");
    setTimeout(() => {
      setStage("paid");
      AccessibilityInfo.announceForAccessibility(`Paid ${totalOf(cart)}`);
    }, PAYMENT_MS);
  }

  function startOver(): void {
    setCart([]);
    setStage("shopping");
  }

  return (
    <View style={styles.screen}>
      {stage === "paid" ? (
        <Confirmation cart={cart} onDone={startOver} />
      ) : (
        <>
          <Text role="heading" style={styles.title}>
            Corner Shop
          </Text>
          <Shelf onAdd={add} />
          <Cart cart={cart} paying={stage === "paying"} onRemove={remove} onPay={pay} />
        </>
      )}
    </View>
  );
}

function Shelf({ onAdd }: { onAdd: (product: Product) => void }): ReactElement {
  const [search, setSearch] = useState("");
  const found = products.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <>
      <TextInput
        role="searchbox"
        aria-label="Search Items"
        placeholder="Search Items"
        value={search}
        onChangeText={setSearch}
        style={styles.search}
      />
      <FlatList
        data={found}
        keyExtractor={({ name }) => name}
        keyboardShouldPersistTaps="handled"
        renderItem={({ item }) => <Tile product={item} onAdd={() => onAdd(item)} />}
        ListEmptyComponent={<Text style={styles.quiet}>Nothing matches your search.</Text>}
      />
    </>
  );
}

function Tile({ product, onAdd }: { product: Product; onAdd: () => void }): ReactElement {
  const details = `${price(product.cents)}, ${product.unit}`;
  return (
    <Pressable role="button" aria-label={product.name} accessibilityHint={details} onPress={onAdd} style={styles.line}>
      <View style={[styles.picture, { backgroundColor: product.colour }]} />
      <Text style={styles.name}>{product.name}</Text>
      <Text style={styles.quiet}>{details}</Text>
    </Pressable>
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
    <View>
      <Text role="heading" style={styles.heading}>
        Cart
      </Text>
      {cart.length === 0 && <Text style={styles.quiet}>Your cart is empty.</Text>}
      {[...new Set(cart)].map((product) => (
        <View key={product.name} style={styles.line}>
          <Text style={styles.name}>{`${cart.filter((each) => each === product).length} × ${product.name}`}</Text>
          <Pressable
            role="button"
            aria-label={`Remove ${product.name}`}
            disabled={paying}
            onPress={() => onRemove(product)}
          >
            <Text>Remove</Text>
          </Pressable>
        </View>
      ))}
      <View accessible role="group" aria-label="subtotal" aria-valuetext={subtotalOf(cart)} style={styles.line}>
        <Text>{subtotalOf(cart)}</Text>
      </View>
      <Primary title="Pay" disabled={cart.length === 0} aria-busy={paying} onPress={paying ? undefined : onPay} />
    </View>
  );
}

function Confirmation({ cart, onDone }: { cart: readonly Product[]; onDone: () => void }): ReactElement {
  return (
    <>
      <Text role="heading" ref={moveFocusTo} style={styles.title}>
        Payment Complete
      </Text>
      <Text style={styles.quiet}>{`Total ${totalOf(cart)}`}</Text>
      <Primary title="Keep Shopping" onPress={onDone} />
    </>
  );
}

function moveFocusTo(view: HostInstance | null): void {
  if (view) AccessibilityInfo.sendAccessibilityEvent(view, "focus");
}

function Primary({ title, ...props }: PressableProps & { title: string }): ReactElement {
  return (
    <Pressable role="button" style={[styles.primary, props.disabled && styles.dimmed]} {...props}>
      <Text style={styles.primaryText}>{title}</Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  screen: { flex: 1, gap: 12, padding: 20, paddingTop: 64, backgroundColor: "white" },
  title: { fontSize: 28, fontWeight: "700" },
  heading: { fontSize: 20, fontWeight: "600" },
  search: { padding: 12, borderWidth: 1, borderColor: "#ccc", borderRadius: 8 },
  line: { flexDirection: "row", alignItems: "center", gap: 12, paddingVertical: 8 },
  picture: { width: 40, height: 40, borderRadius: 8 },
  name: { flex: 1, fontWeight: "600" },
  quiet: { color: "#666" },
  primary: { alignItems: "center", padding: 14, borderRadius: 8, backgroundColor: "#1d5c3f" },
  primaryText: { color: "white", fontWeight: "600" },
  dimmed: { opacity: 0.4 },
});
