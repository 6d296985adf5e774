const greetings = { en: "Welcome", fr: "Bienvenue" };

export default {
  title: "Shop/Greeting",
  render: ({ name }, { globals }) => <p>{`${greetings[globals.language]}, ${name}`}</p>,
};

export const Guest = { args: { name: "guest" } };
export const Member = { args: { name: "Ada" } };
