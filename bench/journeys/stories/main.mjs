export default {
  stories: ["./*.stories.jsx"],
  framework: "@storybook/react-vite",
  addons: ["@storybook/addon-docs"],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true, enableCrashReports: false },
};
