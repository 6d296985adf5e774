import { writeFileSync } from "node:fs";

const stepOf = ({ title, category, location, error, params, subtitle, steps }) => ({
  title,
  subtitle,
  params,
  category,
  location,
  failed: Boolean(error),
  steps: steps.map(stepOf),
});

/** Writes down what Playwright's own reports are made from. */
export default class {
  tests = {};
  onTestEnd({ title }, { steps, attachments, errors }) {
    this.tests[title] = {
      steps: steps.map(stepOf),
      attachments: attachments.map(({ name }) => name),
      errors: errors.map(({ message }) => message),
    };
  }
  onEnd() {
    writeFileSync("steps.json", JSON.stringify(this.tests, null, 1));
  }
}
