import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { KEY } from "../../support/model-server.ts";
import { config, HARMFUL, HARMLESS, PRICES, TASKS } from "../../support/shop.ts";

/** The Action's main job. `open` starts a story on some Node. */
export function gateStories(open) {
  test("a regression is posted and then fails the job; the fix edits the same comment and passes", async () => {
    const { openPull, hub } = await open();
    const pull = openPull(HARMFUL);

    const blocked = await pull.check();
    expect(blocked).toMatchObject({ status: 1, warnings: [] });
    expect(blocked.outputs).toMatchObject({
      verdict: "block",
      net: "-2",
      regressions: "2",
      tax: "",
      accepted: "false",
    });
    for (const shown of [pull.text(), blocked.summary]) expect(shown).toMatch(/### ❌.*`tea`, `jam`/s);
    expect(blocked.log).toContain(`file=${PRICES},line=9::Harms tea, jam:`);
    expect([...new Set(hub.statuses.map(({ state }) => state))]).toEqual(["pending", "failure"]);
    expect(blocked.requests.length).toBeLessThanOrEqual(15);
    expect(readdirSync(blocked.workspace)).toEqual([]);
    for (const secret of [KEY, blocked.token])
      expect(blocked.log + blocked.summary + pull.text()).not.toContain(secret);

    const { id } = pull.results()[0];
    const passed = await pull.push(HARMLESS).check();
    expect(passed).toMatchObject({ status: 0, warnings: [], outputs: { verdict: "pass" } });
    expect(pull.results()).toMatchObject([{ id, body: expect.stringContaining("✅") }]);
    expect(pull.status()).toBe("success");
  });

  test("a pull request that lowers its threshold and deletes its failing tasks is still blocked", async () => {
    const { openPull } = await open();
    const pull = openPull({
      ...HARMFUL,
      "regression-tax.yml": config("gate: { threshold: -9 }"),
      "evals/tasks.yml": TASKS.slice(TASKS.indexOf("- id: crate")),
    });
    expect(await pull.check()).toMatchObject({ status: 1, report: { net: -2, rules: { threshold: 0 } } });
    expect(pull.status()).toBe("failure");
  });
}
