// Ending a player's sessions, and getting them a new password.

import { toast } from "../../shared/toast.js";
import { changeButton, REASON } from "../kit/forms.js";
import { playerPath } from "../kit/parts.js";
import { showSecret } from "../kit/secret.js";
import { admin } from "../kit/session.js";

/** @param {import("../kit/types.js").PlayerFile} player */
export function accessButtons({ playerId, nickname, kind }) {
  const endSessions = changeButton("End sessions", {
    title: `End the sessions of ${nickname}`,
    text:
      kind === "guest"
        ? "A guest has no password, so they cannot come back to this balance."
        : "They are signed out everywhere at once, and their launch links stop working. Open rounds wait.",
    fields: [REASON],
    action: "End sessions",
    danger: true,
    submit: async (body) => {
      const { sessions } = await admin(`${playerPath(playerId)}/sessions`, { method: "DELETE", body });
      toast(sessions === 1 ? "Ended 1 session" : `Ended ${sessions} sessions`, "good");
    },
  });
  const resetPassword = changeButton("Reset password", {
    title: `Reset the password of ${nickname}`,
    text: "Whoever has the link gets the account and its money, so be sure who is asking. The old password works until the link is used.",
    fields: [REASON],
    action: "Make a link",
    submit: async (body) => {
      const { url } = await admin(`${playerPath(playerId)}/password-reset`, { body });
      showSecret({ title: `${nickname} chooses a password`, label: "Reset link", kind: "link", value: url });
    },
  });
  return [endSessions, kind === "registered" && resetPassword];
}
