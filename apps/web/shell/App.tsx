import { PanelLeft, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Dialog, Modal } from "react-aria-components";
import { useRuns } from "../api/queries.js";
import { useToken } from "../api/token.js";
import { RunPage } from "../run/RunPage.js";
import { useNarrow } from "../ui/hooks.js";
import { IconButton } from "../ui/parts.js";
import { HeldFiles } from "./Attachments.js";
import { NewRun } from "./NewRun.js";
import { useRoute } from "./route.js";
import { Brand, Sidebar } from "./Sidebar.js";
import { SignIn } from "./SignIn.js";

export function App(): ReactNode {
  const [files] = useState(() => new Map());
  return <HeldFiles value={files}>{useToken() ? <MainView /> : <SignIn />}</HeldFiles>;
}

function MainView(): ReactNode {
  const route = useRoute();
  const narrow = useNarrow();
  const { error } = useRuns();
  return (
    <div className="app">
      {narrow ? <TopBar /> : <Sidebar />}
      {route.run ? <RunPage key={route.run} id={route.run} route={route} /> : <NewRun />}
      {error && (
        <p className="row offline" role="alert">
          <Unplug /> {error.message} The page keeps trying.
        </p>
      )}
    </div>
  );
}

function TopBar(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <header className="top-bar">
      <IconButton label="Show the runs" Icon={PanelLeft} onPress={() => setOpen(true)} />
      <Brand />
      <Modal isDismissable isOpen={open} onOpenChange={setOpen}>
        <Dialog aria-label="Runs">
          <Sidebar onLeave={() => setOpen(false)} />
        </Dialog>
      </Modal>
    </header>
  );
}
