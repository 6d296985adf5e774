import { activate, contains, dismiss, exists, label, missing, screenChanged, waitFor } from "button-heist";
import { expect, test } from "vitest";
import { h, launch, React, RN } from "./launch.ts";
import { platforms } from "./metro.ts";

function navigators({ NavigationContainer, createNativeStackNavigator, createBottomTabNavigator }) {
  const [Stack, Tabs] = [createNativeStackNavigator(), createBottomTabNavigator()];
  const Shelf = ({ navigation }) => <RN.Button title="Open Milk" onPress={() => navigation.push("Product")} />;
  const Product = () => <RN.Text role="heading">Whole milk</RN.Text>;
  const Account = () => <RN.Button title="Log out" />;
  const Home = () => (
    <Tabs.Navigator>
      <Tabs.Screen name="Shelf" component={Shelf} />
      <Tabs.Screen name="Account" component={Account} />
    </Tabs.Navigator>
  );
  return (
    <NavigationContainer>
      <Stack.Navigator>
        <Stack.Screen name="Home" component={Home} options={{ headerShown: false }} />
        <Stack.Screen name="Product" component={Product} />
      </Stack.Navigator>
    </NavigationContainer>
  );
}

test.each(platforms)("follows React Navigation's native stack and tabs on %s", async (platform) => {
  const app = await launch(platform, ({ global }) => React.useMemo(() => navigators(global.kit.navigation), []));
  await app.run(waitFor(exists(label("Open Milk"))));
  await app.run(activate(label("Open Milk")).expect(screenChanged("Product"), missing(label("Open Milk"))));
  expect(app.outline()).toEqual(['heading1 "Product"', 'heading2 "Whole milk"']);
  await app.run(
    dismiss().expect(screenChanged("Shelf")),
    activate(label(contains("Account"))).expect(screenChanged("Account"), missing(label("Open Milk"))),
  );
});
