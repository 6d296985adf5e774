// TheInsideJob's server: TLS-PSK, the handshake, the session lock and the rate limit. Files are named
// as they are under ButtonHeist/Sources in RoyalPineapple/TheButtonHeist.
import { createInterface } from "node:readline";
import { createServer } from "node:tls";
import { SCREEN, screenshot, serve } from "./app.ts";
import { Brains } from "./insidejob-brains.ts";
import { clientMessage } from "./insidejob-plan.ts";

export const TOKEN = "test-token";
/**
 * The key that TheScore/Core/TLSPreSharedKeyMaterial.swift derives from that token. It is written out, so that
 * this server doesn't share the client's derivation.
 */
const KEY = Buffer.from("083117c37be2efc1b3f99d698d0333282b921ba0c8c731c3f163116b1c8fc950", "hex");

export function insideJob(app, { version = "0.6.36", maxWaitSeconds = 60 } = {}) {
  const brains = new Brains(app);
  const state = { brains, faults: [], requests: [], token: TOKEN };
  const session = {};
  // TheInsideJob/TheGetaway/TheGetaway.swift: `executeClientMessage`
  const answers = {
    heistPlan: async (payload) => ["heistResult", await brains.run(payload)],
    runtimeAction: async (command) => ["actionResult", (await brains.act(command, undefined, 3)).evidence.result],
    requestInterface: () => ["interface", brains.discover()],
    // TheScore/Wire/ScreenPayload.swift
    requestScreen: () => [
      "screen",
      {
        pngData: screenshot(),
        width: SCREEN.width,
        height: SCREEN.height,
        timestamp: 0,
        interface: brains.last?.snapshot.interface,
      },
    ],
    getNotifications: () => ["notifications", brains.history.flatMap((event) => event.notification?._0 ?? [])],
    getPasteboard: () => [
      "actionResult",
      {
        outcome: { kind: "success" },
        method: "getPasteboard",
        payload: brains.pasteboard,
        evidence: { observation: { kind: "none" } },
      },
    ],
  };

  function accept(socket) {
    // TheScore/Wire/ServerMessages+WireCoding.swift
    const send = (type, payload?, requestId?) =>
      socket.write(`${JSON.stringify({ buttonHeistVersion: version, requestId, type, payload })}\n`);
    const reject = (type, payload) => {
      send(type, payload);
      setTimeout(() => socket.end(), 100);
    };
    const fault = (message, line) => {
      state.faults.push(`${message}: ${line}`);
      send("error", { kind: "general", message });
    };
    const times = [];
    let [stage, busy] = ["clientHello", false];
    const release = () => void (session.socket === socket && (session.socket = undefined));
    socket.setNoDelay(true).on("end", release).on("close", release);
    send("serverHello");

    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", async (line) => {
        times.push(Date.now());
        // TheInsideJob/Server/MessageRateLimiter.swift
        if (times.at(-1) - times.at(-31) < 1000) return fault("Rate limited", line);
        const message = clientMessage.safeParse(JSON.parse(line)).data;
        if (!message) return fault("Malformed message", line);
        const { type, payload, requestId, buttonHeistVersion } = message;
        // ThePlans/Model/TextAndWaitCommandPayloads.swift: BUTTONHEIST_MAX_WAIT_TIMEOUT in the app replaces the cap.
        if (payload?.action_expectation_timeout_policy?.standard > maxWaitSeconds)
          return fault("Malformed message", line);
        state.requests.push(message);
        // TheInsideJob/Server/MuscleHandshakePhase.swift and TokenAdmission.swift
        if (stage !== "open") {
          if (buttonHeistVersion !== version) {
            return reject("protocolMismatch", {
              serverButtonHeistVersion: version,
              clientButtonHeistVersion: buttonHeistVersion,
            });
          }
          if (type !== stage) return fault("Out of turn", line);
          stage = type === "clientHello" ? "authenticate" : "open";
          if (type === "clientHello") return send("authRequired");
          if (payload.token !== state.token) return reject("error", { kind: "authFailure", message: "Invalid token" });
          // TheInsideJob/Server/SessionLease.swift: the session stays reserved for its owner after a disconnect.
          if (session.socket || (session.owner ?? payload.driverId) !== payload.driverId) {
            const activeConnections = session.socket ? 1 : 0;
            const lead =
              session.owner === payload.driverId ? "already active for this driver" : "locked by another driver";
            return reject("sessionLocked", {
              message: `Session is ${lead}; owner driver id: ${session.owner}.`,
              activeConnections,
            });
          }
          Object.assign(session, { socket, owner: payload.driverId });
          // TheScore/Wire/ServerIdentityPayloads.swift: `ServerInfo`
          return send("info", {
            appName: "Shop",
            bundleIdentifier: "com.example.shop",
            deviceName: "iPhone",
            systemVersion: "18.0",
            screenWidth: SCREEN.width,
            screenHeight: SCREEN.height,
            instanceId: "launch",
            instanceIdentifier: "a1b2",
            listeningPort: state.port,
            tlsActive: true,
          });
        }
        if (type === "ping") return send("pong", { appName: "Shop" }, requestId);
        if (busy) return fault("Two requests in flight", line);
        busy = true;
        const [reply, result] = await answers[type](payload);
        busy = false;
        send(reply, result, requestId);
      });
  }

  const server = createServer(
    {
      ciphers: "PSK-AES128-GCM-SHA256",
      maxVersion: "TLSv1.2",
      pskIdentityHint: "buttonheist-tls-psk-v1",
      pskCallback: (_, identity) => (identity === "buttonheist-tls-psk-v1" ? KEY : null),
    },
    accept,
  );
  server.on("close", () => (brains.stopped = true));
  return serve(server, "127.0.0.1", (port) => `insidejob://127.0.0.1:${port}`, state);
}
