import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { Dialog, Modal } from "react-aria-components";
import { EvidencePanel } from "../report/EvidencePanel.js";
import { MarkPanel } from "../report/MarkPanel.js";
import { useNarrow } from "../ui/hooks.js";
import { IconButton } from "../ui/parts.js";
import { StepPanel } from "./StepPanel.js";
import { useRunView } from "./view.js";

/** The step, evidence or mark that the address names: beside the page, or over it on a narrow screen. */
export function Inspector(): ReactNode {
  const { route, linkTo } = useRunView();
  const narrow = useNarrow();
  const { step, evidence, mark } = route;
  const subject = step ?? evidence ?? mark;
  if (!subject) return null;

  const title = step ? `Step ${step}` : evidence ? "Evidence" : `Unverified #${mark}`;
  const close = (): void => location.assign(linkTo({}));
  const content = (
    <>
      <header>
        <h2>{title}</h2>
        <IconButton label="Close" Icon={X} onPress={close} />
      </header>
      <div className="inspector-body" key={subject}>
        {step ? (
          <StepPanel id={step} />
        ) : evidence ? (
          <EvidencePanel id={evidence} />
        ) : (
          <MarkPanel number={Number(mark)} />
        )}
      </div>
    </>
  );
  if (!narrow)
    return (
      <SidePanel aria-label={title} subject={subject} onKeyDown={({ key }) => key === "Escape" && close()}>
        {content}
      </SidePanel>
    );
  return (
    <Modal isOpen isDismissable onOpenChange={close}>
      <Dialog className="inspector" aria-label={title}>
        {content}
      </Dialog>
    </Modal>
  );
}

/** Takes the focus, and gives it back to the link that last opened it. */
function SidePanel({ subject, ...props }: ComponentProps<"aside"> & { subject: string }): ReactNode {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    const { activeElement } = document;
    if (activeElement instanceof HTMLElement && activeElement.closest("main")) opener.current = activeElement;
    if (subject) panel.current?.focus();
  }, [subject]);
  useEffect(() => () => opener.current?.focus({ preventScroll: true }), []);
  return <aside className="inspector" ref={panel} tabIndex={-1} {...props} />;
}
