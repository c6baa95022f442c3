import { idOf, type Library } from "../library/library.ts";
import { installedFor } from "../library/plugins.ts";
import { groupBy, unique } from "../lists.ts";
import { skillsOf, type Task } from "../tasks/task.ts";

/** What the agent gets for a task. A chain gets the plugins of all its steps' skills. */
export function listingFor(library: Library, task: Task): Library {
  const listings = unique(skillsOf(task).map((name) => installedFor(library, name)));
  if (listings.length <= 1) return listings[0] ?? installedFor(library);
  const namesakes = groupBy(
    listings.flatMap(({ skills }) => skills),
    ({ name }) => name,
  );
  const skills = library.skills.filter((skill) => namesakes.get(skill.name)?.[0] === skill);
  const files = new Map(listings.flatMap((listing) => [...listing.files]));
  return { id: idOf({ skills }), skills, invalid: [], files };
}
