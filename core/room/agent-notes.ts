import { DEFAULT_AGENT } from '../layout.ts';
import { agentFields, agentProperties, type Agent } from '../notes.ts';
import { baseName, fold, isNote, isSafeName, withoutMd } from '../paths.ts';
import { readNote, salvage, type NoteSource } from './note-source.ts';

/** Every agent note below `folder`, broken ones too. The Assistant comes first. */
export function readAgents(sources: NoteSource, folder: string): Agent[] {
  const agents = notesBelow(sources, folder).map((path) => readAgent(sources, path));
  // Where a note was copied, the one named after the id is the original.
  const isOriginal = ({ id, path }: Agent) => Number(fold(id) === fold(withoutMd(baseName(path))));
  const isFree = (id: string) => isSafeName(id) && !agents.some((agent) => fold(agent.id) === fold(id));
  const owners = new Map<string, Agent>();
  for (const agent of agents.toSorted((a, b) => isOriginal(b) - isOriginal(a))) {
    const owner = owners.get(fold(agent.id));
    if (!owner) owners.set(fold(agent.id), agent);
    else if (isOriginal(owner) && agent.name !== owner.name && isFree(withoutMd(baseName(agent.path)))) {
      // A copy that was given another name is a new agent.
      agent.id = withoutMd(baseName(agent.path));
      owners.set(fold(agent.id), agent);
    } else {
      agent.fault ??= `id: "${agent.id}" is taken by ${owner.path}; give this agent another`;
      agent.id = agent.path;
    }
  }
  return agents.sort((a, b) => Number(fold(b.id) === DEFAULT_AGENT) - Number(fold(a.id) === DEFAULT_AGENT));
}

function notesBelow(sources: NoteSource, folder: string): string[] {
  return sources.list(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? notesBelow(sources, path) : entry.isFile() && isNote(path) ? [path] : [];
  });
}

function readAgent(sources: NoteSource, path: string): Agent {
  const fileName = withoutMd(baseName(path));
  const note = readNote(sources, path, agentProperties);
  if ('fields' in note) {
    const id = note.fields.id ?? fileName;
    const fault = isSafeName(id) ? undefined : "id: the file's name cannot serve as one; add an id";
    return { ...note.fields, id, instructions: note.body, path, fault };
  }
  // A broken agent can still be mentioned, which shows the fault, and its memory must stay closed to the others.
  return {
    ...agentProperties.parse({ name: 'broken' }),
    id: agentFields.id.safeParse(salvage(note.text, /id/)).data ?? fileName,
    name: salvage(note.text, /name/) ?? fileName,
    memoryDir: agentFields.memoryDir.safeParse(salvage(note.text, /memory[ _-]?dir/)).data,
    instructions: '',
    path,
    fault: note.fault,
  };
}
