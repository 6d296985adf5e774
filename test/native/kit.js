import * as React from "react";
globalThis.kit = { React, RN: require("react-native") };
