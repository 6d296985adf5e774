const items = [
  { value: "en", title: "English" },
  { value: "fr", title: "French" },
];

export default {
  globalTypes: { language: { description: "Language", toolbar: { icon: "globe", items } } },
  initialGlobals: { language: "en" },
};
