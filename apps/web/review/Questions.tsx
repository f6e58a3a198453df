import { Check, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "react-aria-components";
import { FEEDBACK } from "../../../src/run/answers.js";
import type { OpenQuestion } from "../../../src/run/questions.js";
import { post, runPath } from "../api/client.js";
import { useAction, usePart, usePlain } from "../api/queries.js";
import { Markdown } from "../report/Markdown.js";
import { useRunView } from "../run/view.js";
import { hasDraft, useDraft } from "../ui/drafts.js";
import { Form, Prompt } from "../ui/Prompt.js";
import { Collapsible, ErrorMessage } from "../ui/parts.js";
import { StatusIcon } from "../ui/Status.js";
import { editKey, PlanEditor } from "./PlanEditor.js";

/** The prefix makes an answer mean what its button says, whatever is typed, such as "yes". */
const WORDS = {
  plan: {
    title: "Review the plan",
    approve: "Approve and run",
    hint: "Or say what to change…",
    send: "Send",
    prefix: FEEDBACK,
  },
  step: {
    title: "Review a step's result",
    approve: "Accept",
    hint: "Or say what is wrong…",
    send: "Redo the step",
    prefix: FEEDBACK,
  },
  command: { title: "Allow this command?", approve: "Allow", hint: "Or say why not…", send: "Refuse", prefix: "No. " },
  task: { title: "A question for you", approve: undefined, hint: "Your answer…", send: "Answer", prefix: "" },
};

export function Questions(): ReactNode {
  const { result, progress } = useRunView();
  const version = [result.status, ...progress.asked.keys(), ...result.questions.map(({ id }) => id)];
  const { data = [], error } = usePart<OpenQuestion[]>(result.id, ["questions"], version);
  // The editor outlives its question, since a wrong edit comes back as another.
  const [editing, setEditing] = useState<OpenQuestion>();
  return (
    <>
      {data.map((question) => (
        <Card key={question.id} question={question} isEditing={!!editing} onEdit={() => setEditing(question)} />
      ))}
      {!data.length && result.questions.length > 0 && <ErrorMessage error={error} />}
      {editing && (
        <PlanEditor
          opened={editing}
          current={data.find(({ about }) => about === "plan")}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

interface CardProps {
  question: OpenQuestion;
  isEditing: boolean;
  onEdit(): void;
}

function Card({ question, isEditing, onEdit }: CardProps): ReactNode {
  const { result, linkTo } = useRunView();
  const { id, about, step, editable, fault } = question;
  const plain = usePlain();
  const [text = "", setText] = useDraft<string>(`${result.id} answer ${id}`);
  const answer = useAction((words: string) =>
    post(runPath(result.id, "answers"), { answers: { [id]: words } }).then(() => setText(undefined)),
  );
  const { send } = answer;
  const { title, approve, hint, send: label, prefix } = WORDS[about];
  const words = text.trim();
  const maySend = about === "command" || words !== "";
  // An approval would discard what was typed.
  const mayApprove = !words && !answer.isPending;

  return (
    <section className="notice question" data-state="asking" aria-label={step ? `${title} (${step})` : title}>
      <StatusIcon state="asking" />
      <div>
        <h2 className="actions">
          {title}
          {step && (
            <a className="chip" href={linkTo({ step })}>
              {step}
            </a>
          )}
        </h2>
        <ErrorMessage error={fault && !isEditing ? { message: plain(fault) } : null} />
        <Subject question={question} />
        <Form className="actions reply" onSend={() => maySend && send((prefix + words).trim())}>
          {approve && (
            <Button className="button primary" isDisabled={!mayApprove} onPress={() => send("approve")}>
              <Check /> {approve}
            </Button>
          )}
          {editable !== undefined && (
            <Button className="button" onPress={onEdit}>
              <Pencil /> Edit
            </Button>
          )}
          <Prompt
            aria-label={approve ? "Feedback" : "Your answer"}
            placeholder={hint}
            value={text}
            onChange={setText}
          />
          <Button
            className={approve ? "button" : "button primary"}
            type="submit"
            isDisabled={!maySend || answer.isPending}
          >
            {label}
          </Button>
          {about === "step" && words && (
            <>
              <Button className="button" onPress={() => send(`approve: ${words}`)}>
                Accept and replan
              </Button>
              <Button className="button" onPress={() => send(`replan: ${words}`)}>
                Reject and replan
              </Button>
            </>
          )}
        </Form>
        {about === "plan" && !isEditing && hasDraft(editKey(result.id, question)) && (
          <p className="note unsent">Your edit is kept under Edit. Approving runs the plan without it.</p>
        )}
        <ErrorMessage error={answer.error} />
      </div>
    </section>
  );
}

function Subject({ question: { about, text, subject = text, fault } }: { question: OpenQuestion }): ReactNode {
  if (about === "command") return <pre>{withHiddenShown(subject)}</pre>;
  if (about === "task")
    return (
      <p className="plain" dir="auto">
        {subject}
      </p>
    );
  if (about === "step") return <Markdown text={subject} />;
  return (
    <>
      <p>
        {fault ? "The plan is unchanged. Approve it as it was, or edit it." : "Nothing more runs until you approve it."}
      </p>
      <Collapsible summary="Read every step in full">
        <Markdown text={subject} />
      </Collapsible>
    </>
  );
}

/** Characters that are not drawn, or that reorder others, could make a command look like another. */
function withHiddenShown(command: string): string {
  return command.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
}
