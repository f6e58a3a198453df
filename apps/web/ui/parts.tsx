import { ChevronRight, CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  type ButtonProps,
  Dialog,
  Heading,
  Modal,
  ToggleButton,
  ToggleButtonGroup,
  Tooltip,
  TooltipTrigger,
} from "react-aria-components";

export function IconButton({ label, Icon, ...props }: ButtonProps & { label: string; Icon: LucideIcon }): ReactNode {
  return (
    <TooltipTrigger delay={600}>
      <Button className="icon-button" aria-label={label} {...props}>
        <Icon />
      </Button>
      <Tooltip offset={6}>{label}</Tooltip>
    </TooltipTrigger>
  );
}

/** A placeholder that says why there is nothing to show. */
export function Empty({ Icon, title, children }: { Icon: LucideIcon; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

export function ErrorMessage({ error }: { error: { message: string } | null }): ReactNode {
  if (!error) return null;
  return (
    <p className="fault" role="alert">
      <CircleAlert />
      <span>{error.message}</span>
    </p>
  );
}

/** Shown while a request is loading, or after it has failed. */
export function Pending({ error }: { error: Error | null }): ReactNode {
  return error ? <ErrorMessage error={error} /> : <Empty Icon={LoaderCircle} title="Loading" />;
}

interface ChoiceProps {
  label: string;
  options: Record<string, ReactNode>;
  value: string;
  onChange(value: string): void;
}

/** One of a few options, side by side. */
export function Choice({ label, options, value, onChange }: ChoiceProps): ReactNode {
  return (
    <ToggleButtonGroup className="choice" aria-label={label} disallowEmptySelection selectedKeys={[value]}>
      {Object.entries(options).map(([option, content]) => (
        <ToggleButton key={option} id={option} onPress={() => onChange(option)}>
          {content}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}

interface ModalDialogProps {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

export function ModalDialog({ title, className = "", onClose, children }: ModalDialogProps): ReactNode {
  return (
    <Modal className={`sheet ${className}`} isOpen onOpenChange={onClose}>
      <Dialog>
        <Heading slot="title">{title}</Heading>
        {children}
      </Dialog>
    </Modal>
  );
}

interface CollapsibleProps {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** It opens by itself to show a field that keeps its form from being sent. */
export function Collapsible({ summary, startsOpen, children }: CollapsibleProps): ReactNode {
  const [open] = useState(startsOpen);
  return (
    <details open={open} onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}>
      <summary className="row">
        <ChevronRight className="chevron" />
        {summary}
      </summary>
      {children}
    </details>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}
